# The canary runs one release ahead.
app_version: 2.5.0-rc1
workers: 2
