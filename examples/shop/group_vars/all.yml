ansible_user: deploy
app_env: production
db_host: db01.example.com
