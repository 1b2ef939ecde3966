package inventory

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/parallel"
	"github.com/vargate/vargate/gate/internal/source"
)

// Vars holds levels 3 to 10 for one playbook folder. It is safe for concurrent use.
type Vars struct {
	inv *Inventory
	key viewKey
	// playbook has the playbook's folders, lowest first. It leaves out a first that only repeats the last source's.
	playbook []*folder

	mu          sync.RWMutex
	hostLoaded  []bool
	groupLoaded []bool
	// classHosts counts the loaded hosts of each class, and groupClasses has each group's loaded classes.
	classHosts   []int
	groupClasses [][]int32
	hostCount    int
	classCount   int

	names       map[string]*occurrences
	groupSealed map[groupID][]SealedFile
	hostSealed  map[HostID][]SealedFile
	sortedNames []string
	columns     map[string]*Column
	// parsed has the attributes of the snapshot that names has.
	parsed map[string]bool
}

type viewKey struct {
	// playbookDirs are joined by NUL bytes.
	playbookDirs string
	// bare leaves out the variables of the snapshot.
	bare bool
}

// SealedFile is an encrypted variables file for which there is no key.
type SealedFile struct {
	File  *source.File
	Level value.Level
}

// occurrences are the loaded definitions of one name. Those of one owner lie together, in the order read.
type occurrences struct{ ofGroups, ofHosts []occurrence }

type occurrence struct {
	definition *value.Definition
	// owner is the group or host that receives the definition.
	owner int32
	// rank is that of its layer, and folder the index of its folder there.
	rank, folder uint16
}

// holding is everything that one group or host is given.
type holding struct {
	occurrences []occurrence
	sealed      []SealedFile
	err         error
}

// Vars gives the variables as a playbook sees them that has group_vars and host_vars in dirs, of which a later one wins.
// With none, or "", there is no playbook folder.
func (inv *Inventory) Vars(dirs ...string) *Vars {
	var absolute []string
	for _, dir := range dirs {
		if dir != "" {
			absolute = append(absolute, inv.ws.Abs(dir))
		}
	}
	return inv.view(viewKey{playbookDirs: strings.Join(absolute, "\x00")})
}

func (inv *Inventory) view(key viewKey) *Vars {
	return inv.views.Get(key, func() *Vars {
		return &Vars{
			inv: inv, key: key, playbook: inv.playbookFolders(key.playbookDirs),
			hostLoaded: make([]bool, len(inv.hosts)), groupLoaded: make([]bool, len(inv.groups)),
			classHosts: make([]int, len(inv.classes)), groupClasses: make([][]int32, len(inv.groups)),
			names: map[string]*occurrences{}, columns: map[string]*Column{}, parsed: map[string]bool{},
			groupSealed: map[groupID][]SealedFile{}, hostSealed: map[HostID][]SealedFile{},
		}
	})
}

func (s *shared) playbookFolders(dirs string) (folders []*folder) {
	follows := func(l layer) bool { return s.ranks[l] > 0 && s.ranks[l+1] == s.ranks[l]+1 }
	for dir := range strings.FieldsFuncSeq(dirs, func(r rune) bool { return r == 0 }) {
		switch f := s.folderAt(dir); {
		case !slices.Contains(s.folders, f):
			folders = append(folders, f)
		case len(folders) == 0 && f == s.folders[len(s.folders)-1] && follows(allBySources) && follows(groupsBySources):
			// Ansible reads these files twice in a row, which changes no value.
		default:
			folders = append(folders, s.again(f))
		}
	}
	return folders
}

// Load reads, in parallel, the files that the hosts need. Loading more hosts drops the cached columns,
// so ask for many at once.
func (v *Vars) Load(hosts []HostID) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	hosts, groups := v.missing(hosts)
	if len(hosts) == 0 {
		return nil
	}
	echoes, err := v.echoFinder(hosts)
	if err != nil {
		return err
	}
	holdings := make([]holding, len(groups)+len(hosts))
	parallel.Each(len(holdings), func(i int) {
		if i < len(groups) {
			holdings[i] = v.holdingOfGroup(v.inv.groups[groups[i]])
		} else {
			holdings[i] = v.holdingOfHost(hosts[i-len(groups)])
		}
	})
	for i := range holdings {
		if holdings[i].err != nil {
			return holdings[i].err
		}
	}
	if v.inv.snapshot != nil {
		v.parseNeeded(holdings[len(groups):], echoes.witnesses)
		parallel.Each(len(holdings), func(i int) {
			if i >= len(groups) {
				v.addParsed(hosts[i-len(groups)], &holdings[i])
			}
			echoes.drop(&holdings[i])
		})
	}
	for i, id := range groups {
		v.addGroup(id, holdings[i])
	}
	for i, id := range hosts {
		v.addHost(id, holdings[len(groups)+i])
	}
	clear(v.columns)
	v.sortedNames = nil
	return nil
}

// missing gives the hosts that are not loaded, and those of their groups that are not.
func (v *Vars) missing(wanted []HostID) (hosts []HostID, groups []groupID) {
	for _, id := range wanted {
		if !v.hostLoaded[id] {
			hosts = append(hosts, id)
		}
	}
	slices.Sort(hosts)
	hosts = slices.Compact(hosts)
	seen := newTable[bool](len(v.inv.groups), len(hosts))
	for _, id := range hosts {
		for _, group := range v.inv.GroupsOf(id) {
			if !v.groupLoaded[group.id] && !seen.get(group.id) {
				seen.set(group.id, true)
				groups = append(groups, group.id)
			}
		}
	}
	return hosts, groups
}

func (v *Vars) addGroup(id groupID, h holding) {
	v.groupLoaded[id] = true
	for _, o := range h.occurrences {
		o.owner = id
		list := v.occurrencesOf(o.definition.Name)
		list.ofGroups = append(list.ofGroups, o)
	}
	if len(h.sealed) > 0 {
		v.groupSealed[id] = h.sealed
	}
}

func (v *Vars) addHost(id HostID, h holding) {
	v.hostLoaded[id] = true
	v.hostCount++
	index := v.inv.hosts[id].class
	if v.classHosts[index]++; v.classHosts[index] == 1 {
		v.classCount++
		for _, group := range v.inv.classes[index].groups {
			v.groupClasses[group.id] = append(v.groupClasses[group.id], index)
		}
	}
	for _, o := range h.occurrences {
		o.owner = id
		list := v.occurrencesOf(o.definition.Name)
		list.ofHosts = append(list.ofHosts, o)
	}
	if len(h.sealed) > 0 {
		v.hostSealed[id] = h.sealed
	}
}

func (v *Vars) occurrencesOf(name string) *occurrences {
	list := v.names[name]
	if list == nil {
		list = &occurrences{}
		v.names[name] = list
	}
	return list
}

// Names has every name that is defined for the loaded hosts, sorted. The caller must not change them.
func (v *Vars) Names() []string {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.sortedNames == nil {
		names := slices.AppendSeq(v.unparsedNames(), maps.Keys(v.names))
		slices.Sort(names)
		v.sortedNames = slices.Clip(slices.Compact(names))
	}
	return v.sortedNames
}

// AnySealed reports whether an encrypted file of any loaded host stays shut.
func (v *Vars) AnySealed() bool {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return len(v.groupSealed)+len(v.hostSealed) > 0
}

// Sealed has the encrypted files of a loaded host that stay shut, by level.
func (v *Vars) Sealed(id HostID) []SealedFile {
	v.mu.RLock()
	defer v.mu.RUnlock()
	var files []SealedFile
	for _, group := range v.inv.GroupsOf(id) {
		files = append(files, v.groupSealed[group.id]...)
	}
	files = append(files, v.hostSealed[id]...)
	slices.SortStableFunc(files, func(a, b SealedFile) int { return cmp.Compare(a.Level, b.Level) })
	return files
}
