- name: Harden every server
  hosts: all
  become: true
  roles:
    - hardening

- name: Deploy the shop
  hosts: webservers
  become: true
  roles:
    - shop
