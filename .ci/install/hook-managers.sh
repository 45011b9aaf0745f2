# Puts husky, lefthook and prek in $TOOLS/bin, from npm.
if [ ! -x "$TOOLS/bin/husky" ] || [ ! -x "$TOOLS/bin/lefthook" ] || [ ! -x "$TOOLS/bin/prek" ]; then
	npm install --silent --ignore-scripts --no-audit --no-fund --prefix "$TOOLS/hook-managers" husky@9.1.7 lefthook@2.1.4 @j178/prek@0.5.3
	ln -sf "$TOOLS/hook-managers/node_modules/.bin/"{husky,lefthook,prek} "$TOOLS/bin/"
fi
