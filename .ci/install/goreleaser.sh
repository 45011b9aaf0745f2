# Puts goreleaser in $TOOLS/bin, from conda-forge, unless it is on the PATH.
if ! command -v goreleaser >/dev/null; then
	micromamba create -q -y -p "$TOOLS/goreleaser" -c conda-forge goreleaser=2.11.2
	ln -sf "$TOOLS/goreleaser/bin/goreleaser" "$TOOLS/bin/"
fi
