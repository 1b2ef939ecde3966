version: 2
project_name: vargate

builds:
  - main: ./cmd/vargate
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.releaseVersion={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

# action/install.sh downloads these two by name.
archives:
  - formats: [tar.gz]
    name_template: "vargate_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files: [LICENSE]

checksum:
  name_template: checksums.txt
  algorithm: sha256

release:
  prerelease: auto
