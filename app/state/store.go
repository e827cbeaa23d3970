package state

import (
	"cmp"
	"fmt"
	"strings"

	"mcpdesk/app/usage"
	"mcpdesk/assets"
	"mcpdesk/ideconfig/jsonc"
)

// Store reads and saves the settings.
type Store struct {
	home    Home
	program Program
}

// NewStore reads nothing yet.
func NewStore(home Home, program Program) Store { return Store{home: home, program: program} }

func (s Store) settingsFile() File { return s.home.File("settings.json") }

func (s Store) secretsFile() File { return File{path: s.home.Path("secrets.json"), secret: true} }

// Read gives all but AuthMode, which the ticket server keeps. With an error, a file's settings are their defaults.
func (s Store) Read() (Settings, error) {
	settings := defaultSettings
	err := cmp.Or(readSettings(s.settingsFile(), &settings), readSettings(s.secretsFile(), &settings))
	settings.StartAtLogin = s.startsAtLogin()
	return settings, err
}

// ProjectOrChosen is a typed project's folder, or else the project setting. Damaged settings must not hide anybody's servers.
func (s Store) ProjectOrChosen(typed string) (string, error) {
	project, err := s.home.ProjectFolder(typed)
	if project == "" {
		settings, _ := s.Read()
		project = settings.Project
	}
	return project, err
}

func readSettings(file File, into *Settings) error {
	document, err := file.Read()
	if err != nil {
		return err
	}
	return decodeSettings(file, document, into)
}

// decodeSettings changes nothing if the document has a fault.
func decodeSettings(file File, document *jsonc.Document, into *Settings) error {
	settings := *into
	for key, value := range document.Get().Members() {
		setting, err := FindSetting(key)
		if err != nil {
			continue // a later release's, which stays in the file
		}
		if setting.keptIn == inTicketStore || (setting.keptIn == inSecrets) != file.secret {
			reason := fmt.Sprintf("%[1]s is not kept in this file: remove it, and use `mcpdesk config %[1]s`", setting.Key)
			return file.Fault(value.ErrorAt(reason))
		}
		text := string(value.Text())
		if text == "null" {
			continue
		}
		_ = value.Decode(&text) // a number or a boolean is read as it is spelt
		if err := setting.Parse(text, &settings); err != nil {
			return file.Fault(value.ErrorAt(err.Error()))
		}
	}
	if file.secret {
		_ = document.Get(formerKeys).Decode(&settings.formerKeys) // without them, an old header is left to Diagnose
		_ = document.Get(keysFor).Decode(&settings.keysFor)       // without this, no key is sent
	}
	*into = settings
	return nil
}

// Parse reads a setting's key and value as a person types them. Only that setting's field of wanted is set.
func (s Store) Parse(key, text string) (_ Setting, wanted Settings, _ error) {
	setting, err := FindSetting(key)
	if err == nil && setting.Key == ProjectKey {
		text, err = s.home.ProjectFolder(text)
	}
	if err != nil {
		return setting, wanted, err
	}
	if setting.Secret && strings.EqualFold(strings.TrimSpace(text), Generate) {
		text = assets.NewKey()
	}
	if err := setting.Parse(text, &wanted); err != nil {
		return setting, wanted, usage.Wrap(err)
	}
	return setting, wanted, nil
}

// Save keeps the value that a setting has in wanted. The remark, if any, says what else the user should know.
func (s Store) Save(setting Setting, wanted Settings) (remark string, _ error) {
	defer s.home.Changed.Send()
	if setting.keptIn == inSystem {
		return s.setStartAtLogin(wanted.StartAtLogin)
	}
	if err := s.write(setting, wanted); err != nil {
		return "", err
	}
	now, _ := s.Read() // the next action reports a fault
	host, _ := now.RemoteHostOf(setting.Key)
	return host.Remark(), nil
}

func (s Store) write(setting Setting, wanted Settings) error {
	file := s.settingsFile()
	if setting.keptIn == inSecrets {
		file = s.secretsFile()
		s.home.KeepPrivate() // a file keeps its mode when it is rewritten
	}
	now, _ := s.Read() // a fault in the file to be written is reported below
	host, isRemote := now.RemoteHostOf(setting.Key)
	isRemoteKey := isRemote && setting.IsKey() && setting.Value(wanted) != ""
	if isRemoteKey && host.URL == "" {
		return usage.Errorf("a key is saved for one address: set %s first", host.URLSetting())
	}
	return file.Update(func(document *jsonc.Document) (*jsonc.Document, error) {
		var was Settings
		if err := decodeSettings(file, document, &was); err != nil {
			return nil, err
		}
		document, err := rememberReplacedKey(document, setting, was, wanted)
		if err == nil && isRemoteKey {
			document, err = bindKey(document, host)
		}
		if err != nil {
			return nil, err
		}
		return document.Set(setting.Value(wanted), spellingIn(document, setting))
	})
}

// spellingIn is the setting's key as the user has written it, if they have.
func spellingIn(document *jsonc.Document, setting Setting) string {
	spelling := setting.Key
	for key := range document.Get().Members() {
		if found, _ := FindSetting(key); found.Key == setting.Key {
			spelling = key
		}
	}
	return spelling
}
