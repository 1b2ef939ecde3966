- name: Reload sshd
  ansible.builtin.service:
    name: ssh
    state: reloaded
