package gate

import (
	"github.com/vargate/vargate/gate/internal/ansible/document"
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/settings"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/repo"
)

// reading is the first stage of every command: where it runs, and what is asked for.
type reading struct {
	workspace *repo.Workspace
	settings  *settings.Settings
	keys      *secret.Keyring
	docs      *document.Loader
	project   *playbook.Project
	proposal  *proposal.Proposal
}

func read(options Options) (*reading, error) { return readAs(options, proposal.Request{}) }

// readWithoutKeys reads as a dry run would: with no vault password, no age key, and every --secret-env dry.
func readWithoutKeys(options Options) (*reading, error) {
	return readAs(options, proposal.Request{WithoutKeys: true})
}

// readAs fills in the request from the options, and reads it in a fresh workspace.
func readAs(options Options, request proposal.Request) (*reading, error) {
	workspace, err := repo.Open(options.Dir, options.Env)
	if err != nil {
		return nil, err
	}
	return readIn(workspace, options, request)
}

func readIn(workspace *repo.Workspace, options Options, request proposal.Request) (*reading, error) {
	r := &reading{workspace: workspace}
	var err error
	request.Box, request.Fields, request.SecretEnv = options.Box, options.Fields, options.SecretEnv
	if request.Command, err = proposal.ParseCommand(options.Args); err != nil {
		return nil, err
	}
	if r.settings, err = settings.Load(r.workspace); err != nil {
		return nil, err
	}
	if !request.WithoutKeys {
		if r.keys, err = secret.NewKeyring(r.workspace, r.keySources(request.Command, options.IdentityFile)); err != nil {
			return nil, err
		}
	}
	r.docs = &document.Loader{Workspace: r.workspace, Settings: r.settings, Keys: r.keys}
	r.project = playbook.New(r.docs)
	request.Command.ReadEnvironment(options.Env)
	if err := request.Command.Narrow(r.docs, options.inventory(request.Command), options.OptionFields); err != nil {
		return nil, err
	}
	if r.proposal, err = proposal.Read(r.docs, request); err != nil {
		return nil, err
	}
	return r, nil
}

func (o Options) inventory(command *proposal.Command) inventory.Options {
	return inventory.Options{Sources: command.Values("--inventory"), Snapshot: o.InventorySnapshot}
}

func (r *reading) keySources(command *proposal.Command, identityFile string) secret.KeySources {
	ids := command.Values("--vault-id")
	if command.Has("--ask-vault-password") {
		ids = append(ids, "prompt")
	}
	return secret.KeySources{
		VaultPasswordFiles:     command.Values("--vault-password-file"),
		VaultIDs:               ids,
		ConfiguredPasswordFile: r.settings.VaultPasswordFile,
		ConfiguredVaultIDs:     r.settings.VaultIdentityList,
		VaultIDMatch:           r.settings.VaultIDMatch,
		IdentityFile:           identityFile,
	}
}
