# Puts husky and lefthook in $TOOLS/bin, from npm.
if [ ! -x "$TOOLS/bin/husky" ] || [ ! -x "$TOOLS/bin/lefthook" ]; then
	npm install --silent --ignore-scripts --no-audit --no-fund --prefix "$TOOLS/hook-managers" husky@9.1.7 lefthook@2.1.4
	ln -sf "$TOOLS/hook-managers/node_modules/.bin/"{husky,lefthook} "$TOOLS/bin/"
fi
