name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  checks:
    uses: ./.github/workflows/ci.yaml

  release:
    name: The package, the images and the chart
    needs: checks
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    permissions:
      contents: write
    env:
      # A host and a path, such as registry.example.com/team.
      REGISTRY: ${{ vars.REGISTRY }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - uses: azure/setup-helm@v4
        with:
          version: v4.2.0
      - name: Check the tag and the settings
        run: |
          refuse() { echo "::error::$1"; exit 1; }
          version=$(jq --raw-output .version package.json)
          [[ $GITHUB_REF_NAME == "v$version" ]] || refuse "The tag is $GITHUB_REF_NAME, and the version is $version."
          [[ -d e2e/release-tests/releases/$version ]] || refuse "Run npm run release:keep, commit, and tag again."
          [[ -n $REGISTRY ]] || refuse "Set the repository variable REGISTRY."
          echo "VERSION=$version" >> "$GITHUB_ENV"
      - name: Build all three
        run: |
          mkdir "$RUNNER_TEMP/release"
          npm pack --pack-destination "$RUNNER_TEMP/release"
          docker build --file k8s/Dockerfile --tag "$REGISTRY/amelia:$VERSION" .
          docker build --file k8s/toolchain.Dockerfile --tag "$REGISTRY/amelia-toolchain:$VERSION" k8s
          [[ $(docker run --rm "$REGISTRY/amelia:$VERSION" amelia --version) == "$VERSION" ]]
          # Helm gives its archive the same name as npm does.
          helm package charts/amelia --destination "$RUNNER_TEMP"
          cp "$RUNNER_TEMP/amelia-$VERSION.tgz" "$RUNNER_TEMP/release/amelia-chart-$VERSION.tgz"
      - name: Push the images and the chart
        env:
          USERNAME: ${{ secrets.REGISTRY_USERNAME }}
          PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
        run: |
          docker login "${REGISTRY%%/*}" --username "$USERNAME" --password-stdin <<< "$PASSWORD"
          helm registry login "${REGISTRY%%/*}" --username "$USERNAME" --password-stdin <<< "$PASSWORD"
          docker push "$REGISTRY/amelia:$VERSION"
          docker push "$REGISTRY/amelia-toolchain:$VERSION"
          helm push "$RUNNER_TEMP/amelia-$VERSION.tgz" "oci://$REGISTRY/charts"
      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          flags=(--verify-tag --generate-notes)
          if [[ $VERSION == *-* ]]; then flags+=(--prerelease); fi
          gh release create "$GITHUB_REF_NAME" "${flags[@]}" "$RUNNER_TEMP"/release/*
