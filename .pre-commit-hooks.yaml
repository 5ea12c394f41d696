- id: tfmoved
  name: tfmoved
  description: Fails a commit that renames a Terraform or OpenTofu object without its moved block
  language: node
  entry: tfmoved check --recursive
  args: [--base, HEAD]
  pass_filenames: false
  # A deleted file or a data file can move an object too, and no pattern of files would catch those.
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0
