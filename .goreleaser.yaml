version: 2
project_name: orunmila

before:
  hooks:
    # The version is a constant in the source, so a release's tag must agree with it.
    - >-
      grep -qF 'Version = "{{ if not .IsSnapshot }}{{ .Version }}"{{ end }}' cmd/orunmila/internal/pipeline/version.go

builds:
  - main: ./cmd/orunmila
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [README.md, CHANGELOG.md, LICENSE, docs/**]

checksum:
  name_template: checksums.txt

release:
  github: {owner: orunmila-dev, name: orunmila}
  draft: true
