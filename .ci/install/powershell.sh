# Puts pwsh in $TOOLS/bin, from conda-forge, unless it is on the PATH.
if ! command -v pwsh >/dev/null; then
	micromamba create -q -y -p "$TOOLS/powershell" -c conda-forge powershell=7.6.6
	ln -sf "$TOOLS/powershell/powershell/pwsh" "$TOOLS/bin/"
fi
