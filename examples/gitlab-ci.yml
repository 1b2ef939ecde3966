# Check, wait for someone to start the deploy, then run exactly what they saw. Copy this to .gitlab-ci.yml.
# The runner needs vargate and ansible-playbook on PATH. Protect the environment "production" to say who may deploy.
spec:
  inputs:
    version:
      description: The version to deploy, such as 2.4.1
      default: ""
    limit:
      description: Only these hosts or groups
      default: ""
    tags:
      description: Only the tasks with these tags
      default: ""
---
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "web"

variables:
  # Without "expand: false", GitLab would fill in a $NAME that someone types, even with a secret.
  VERSION: {value: "$[[ inputs.version ]]", expand: false}
  LIMIT: {value: "$[[ inputs.limit ]]", expand: false}
  TAGS: {value: "$[[ inputs.tags ]]", expand: false}
  ENVIRONMENT: production
  # A runner's checkout can be world-writable, and Ansible then reads the config only if it is named.
  ANSIBLE_CONFIG: $CI_PROJECT_DIR/ansible.cfg

check:
  stage: test
  script:
    - >-
      vargate check --field app_version=VERSION --option-field limit=LIMIT --option-field tags=TAGS
      --output json=vargate-reports/check.json --output markdown=vargate-reports/approval.md --output junit=vargate-reports/junit.xml
      -- -i inventory.ini site.yml
  artifacts:
    when: always
    paths: [vargate-reports/]
    reports:
      junit: vargate-reports/junit.xml

deploy:
  stage: deploy
  needs: [check]
  when: manual
  allow_failure: false
  environment: production
  resource_group: production
  script:
    - >-
      vargate run --field app_version=VERSION --option-field limit=LIMIT --option-field tags=TAGS
      --expect vargate-reports/check.json --output json=vargate-reports/deploy.json
      -- -i inventory.ini site.yml
  artifacts:
    when: always
    paths: [vargate-reports/deploy.json]
