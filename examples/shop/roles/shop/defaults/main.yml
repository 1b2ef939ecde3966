app_version: 2.0.0
workers: 4
release_dir: "/opt/shop/releases/{{ app_version }}"
db_password: ""
