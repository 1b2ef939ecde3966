app_version: 2.4.0
workers: 8
