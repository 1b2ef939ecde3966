harden_ssh: true
