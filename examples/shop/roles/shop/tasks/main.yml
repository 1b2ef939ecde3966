- name: Create the release folder
  ansible.builtin.file:
    path: "{{ release_dir }}"
    state: directory
    mode: "0755"

- name: Unpack the release
  ansible.builtin.shell: curl -fsS https://releases.example.com/shop-{{ app_version }}.tar.gz | tar -xz -C {{ release_dir }}
  args:
    creates: "{{ release_dir }}/bin/shop"
  notify: Restart the shop

- name: Write the config
  ansible.builtin.template:
    src: shop.conf.j2
    dest: /etc/shop.conf
    mode: "0600"
  notify: Restart the shop
