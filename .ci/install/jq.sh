# Puts jq in $TOOLS/bin, from conda-forge, unless it is on the PATH.
if ! command -v jq >/dev/null; then
	micromamba create -q -y -p "$TOOLS/jq" -c conda-forge jq
	ln -sf "$TOOLS/jq/bin/jq" "$TOOLS/bin/"
fi
