# Puts act, actionlint and pre-commit in $TOOLS/bin, from conda-forge, unless they are on the PATH.
for package in act=0.2.87 actionlint=1.7.12 pre-commit=4.7.0; do
	tool=${package%=*}
	if ! command -v "$tool" >/dev/null; then
		micromamba create -q -y -p "$TOOLS/$tool" -c conda-forge "$package"
		ln -sf "$TOOLS/$tool/bin/$tool" "$TOOLS/bin/"
	fi
done
