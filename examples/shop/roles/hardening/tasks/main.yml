- name: Refuse password logins
  ansible.builtin.lineinfile:
    path: /etc/ssh/sshd_config
    regexp: ^#?PasswordAuthentication
    line: PasswordAuthentication no
  when: harden_ssh | bool
  notify: Reload sshd

- name: Install unattended security upgrades
  ansible.builtin.apt:
    name: unattended-upgrades
  when: ansible_facts.os_family == "Debian"
