# Puts golangci-lint in $TOOLS/bin: conda-forge's build if micromamba is here, else from source.
if [ ! -x "$TOOLS/bin/golangci-lint" ]; then
	if command -v micromamba >/dev/null && micromamba create -q -y -p "$TOOLS/lint" -c conda-forge golangci-lint=2.12.2; then
		ln -s "$TOOLS/lint/bin/golangci-lint" "$TOOLS/bin/"
	else
		GOBIN="$TOOLS/bin" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
	fi
fi
