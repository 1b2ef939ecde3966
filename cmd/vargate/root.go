package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"
)

// commands builds the subcommands. Each one's file adds itself.
var commands []func(*app) *cobra.Command

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "vargate",
		Short: "Judge an ansible-playbook command before it runs",
		Long: `vargate reads an ansible-playbook command, works out what its extra vars would do to this
repo's hosts and tasks, and lets Rego policies allow or deny it. It runs none of the repo's code.

Exit status: 0 allow, 1 deny, 2 could not decide.`,
		Example: `  vargate check -- -i inventory.ini site.yml -e app_version=2.4.1
  vargate run --field app_version=VERSION --option-field limit=LIMIT -- -i inventory.ini site.yml
  vargate explain app_env -- -i inventory.ini site.yml`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetArgs(append([]string{}, a.args...)) // Given nil, cobra would read os.Args.
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(a.flagError)
	root.SetVersionTemplate("vargate {{.Version}}\n")

	root.PersistentFlags().StringVarP(&a.options.Dir, "directory", "C", "", "work as if started in `DIR`")
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		return refuseEmpty(cmd, "expect", "policy-ref", "config", "vars-file", "propose-env", "mode")
	}
	for _, command := range commands {
		root.AddCommand(command(a))
	}
	root.InitDefaultCompletionCmd()
	quietArguments(root)
	return root
}

// workDir is the folder to work in, after -C.
func (a *app) workDir() string { return under(a.dir, a.options.Dir) }

// path finds a file that a flag names.
func (a *app) path(name string) string { return under(a.workDir(), name) }

func under(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

// refuseEmpty stops a pipeline that passes --expect "$DIGEST" with nothing in it from losing that check.
func refuseEmpty(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		if flag := cmd.Flags().Lookup(name); flag != nil && flag.Changed && flag.Value.String() == "" {
			return fmt.Errorf("--%s is empty. If it comes from a variable, that variable is not set", name)
		}
	}
	return nil
}
