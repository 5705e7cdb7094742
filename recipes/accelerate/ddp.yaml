# A whole copy of the model on each GPU.
#   accelerate launch --config_file recipes/accelerate/ddp.yaml --num_processes N -m llmdeid.train pythia/lora --set ...
# Without GPUs it runs on CPU ranks. For several nodes, see docs/training.md.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
mixed_precision: "no" # The recipe decides, since small Pythia models overflow in half precision.
num_machines: 1
num_processes: 2
machine_rank: 0
rdzv_backend: static
same_network: true
