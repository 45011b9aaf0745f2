package shell

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestPowerShellStartsWhatItsPOSIXFormDoes(t *testing.T) {
	for powerShell, posix := range map[string]string{
		`.\node_modules\.bin\tsc.cmd --noEmit`:                             `./node_modules/.bin/tsc --noEmit`,
		`.\gradlew.bat test; .\test.cmd`:                                   `./gradlew test; ./test.cmd`,
		`& "C:\Program Files\Python\python.exe" -m pytest tests\unit`:      `pytest tests/unit`,
		`Set-Location -Path web\ui; npm test 2>&1 | Select-Object -Last 5`: `cd web/ui; npm test | tail -n 5`,
		"cargo test `\n  --all # everything":                               `cargo test --all`,
		`go vet; if ($?) { go test }`:                                      `go vet && go test`,
		`go vet; if ($LASTEXITCODE -ne 0) { exit 1 }; go test`:             `go vet || exit 1; go test`,
		`Set-Content -Encoding utf8 -Path src\a.txt -Value 'it''s'`:        `cat >src/a.txt <<<"it's"`,
		"@'\nx = 1\n'@ | Out-File -Append b.py":                            `echo 'x = 1' | cat >>b.py`,
		`Remove-Item -Force a.txt,b.txt -ErrorAction Stop`:                 `rm a.txt b.txt`,
		`Rename-Item src\a.py b.py; New-Item -ItemType Directory out`:      `mv src/a.py src/b.py; mkdir out`,
		"$m=\"Fix`nit\"; git commit -m $m *> $null":                        "_=$(echo 'Fix\nit'); git commit -m 'Fix\nit' >/dev/null",
		`$out = dotnet test; "$($out.Count) lines"`:                        `_=$(dotnet test); echo '$() lines'`,
		`foreach($d in $dirs) { Copy-Item x -Destination y }`:              `if :; then :; echo '$d' in '$dirs'; cp x y; fi`,
		`Get-ChildItem | ForEach-Object { prettier -w a.js }`:              `ls | _=$(prettier -w a.js) ls`,
		`cmd /c "npm.cmd run build"`:                                       `npm run build`,
		"cat <<EOF >a.txt\nx\nEOF":                                         "cat <<EOF >a.txt\nx\nEOF",
	} {
		got, ok := Parse(FromPowerShell(powerShell))
		if want, _ := Parse(posix); !ok || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s\n got %v\nwant %v", powerShell, got, want)
		}
	}
}

func TestPowerShellThatMayWrite(t *testing.T) {
	for line, want := range map[string]bool{
		`Get-Content a | Where-Object { $_ -match 'x' } | Measure-Object`: false,
		`if (Test-Path a) { "there" } else { Write-Host "gone" }`:         false,
		`[IO.File]::WriteAllText("a", "b")`:                               true,
		`Expand-Archive a.zip`:                                            true,
	} {
		if MayWrite(FromPowerShell(line)) != want {
			t.Errorf("%s: want %v", line, want)
		}
	}
}

func FuzzPowerShell(f *testing.F) {
	for _, line := range []string{`a "$(b '(')" | % { c }`, "@'\n", `$a=`, strings.Repeat(`"$(`, 500), "> ; & .", ".00\x800"} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		posix := FromPowerShell(line)
		if len(posix) > 200*len(line)+1<<20 {
			t.Errorf("%q grew to %d bytes", line, len(posix))
		}
		Parse(posix)
	})
}

func TestWhatFollowsAnExitOnFailureWaitsForThatStep(t *testing.T) {
	steps, _ := Parse(FromPowerShell(`npm run lint; if ($LASTEXITCODE) { exit $LASTEXITCODE }; npm test; git status`))
	if test := steps[2]; test.Decides || !slices.Equal(test.After, []int{0}) {
		t.Errorf("got %+v", steps)
	}
}
