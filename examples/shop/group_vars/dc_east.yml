# The east data centre is reached through a bastion.
jump_host: bastion.east.example.com
ansible_ssh_common_args: "-J {{ jump_host }}"
