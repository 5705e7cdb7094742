# ZeRO-3, with weights and optimizer state in main memory.
#   accelerate launch --config_file recipes/accelerate/zero3-offload.yaml --num_processes N -m llmdeid.train pythia/full --set ...
# Without GPUs it runs on CPU ranks. For several nodes, see docs/training.md.
compute_environment: LOCAL_MACHINE
distributed_type: DEEPSPEED
mixed_precision: "no" # The recipe decides, since small Pythia models overflow in half precision.
num_machines: 1
num_processes: 2
machine_rank: 0
rdzv_backend: static
same_network: true
deepspeed_config:
  zero_stage: 3
  offload_optimizer_device: cpu
  offload_param_device: cpu
  zero3_init_flag: true
  zero3_save_16bit_model: true # Gathers the weights for saving, in whatever precision they have.
  gradient_accumulation_steps: auto
  gradient_clipping: auto
  deepspeed_multinode_launcher: standard
