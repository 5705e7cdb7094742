# One process, on a GPU if there is one.
#   accelerate launch --config_file recipes/accelerate/single.yaml -m llmdeid.train pythia/lora --set ...
compute_environment: LOCAL_MACHINE
distributed_type: "NO"
mixed_precision: "no" # The recipe decides, since small Pythia models overflow in half precision.
num_machines: 1
num_processes: 1
