# ZeRO-2: optimizer state and gradients are shared out.
#   accelerate launch --config_file recipes/accelerate/zero2.yaml --num_processes N -m llmdeid.train pythia/lora --set ...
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
  zero_stage: 2
  offload_optimizer_device: none
  offload_param_device: none
  zero3_init_flag: false
  gradient_accumulation_steps: auto
  gradient_clipping: auto
  deepspeed_multinode_launcher: standard
