name: Install Vocable
description: Puts a release of Vocable on the PATH, if its archive has the digest that you pin.
inputs:
  version:
    description: The release's number, with no `v`.
    required: true
  sha256:
    description: The SHA-256 digest of the runner's archive. For a job on several platforms, give one a line.
    required: true
  url:
    description: A folder that has the release's archives, in place of this repository's release.
    required: false
runs:
  using: composite
  steps:
    - run: bash "$GITHUB_ACTION_PATH/release/install"
      shell: bash
      env:
        VOCABLE_VERSION: ${{ inputs.version }}
        VOCABLE_SHA256: ${{ inputs.sha256 }}
        VOCABLE_RELEASE: ${{ inputs.url || format('{0}/{1}/releases/download/v{2}', github.server_url, github.action_repository, inputs.version) }}
