package inventory

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate/internal/ansible/document"
	"github.com/vargate/vargate/gate/internal/parallel"
)

// fleet puts each host in three groups, with a host_vars file of its own.
func fleet(b *testing.B, size int) *document.Loader {
	content := files{}
	members := map[string][]string{}
	for n := range size {
		name := fmt.Sprintf("node%06d.example.com", n)
		content["host_vars/"+name+".yml"] = fmt.Sprintf("rack: r%d\nnode_id: %d\nsetting_%d: a\nsetting_%d: b\nsetting_%d: c\n",
			n%400, n, n%20, 20+n%19, 40+n%17)
		for _, group := range []string{fmt.Sprint("dc_", n%20), fmt.Sprint("tier_", n/7%50), fmt.Sprint("env_", n%3)} {
			members[group] = append(members[group], name)
		}
	}
	for group, hosts := range members {
		content["hosts.ini"] += "[" + group + "]\n" + strings.Join(hosts, "\n") + "\n"
		content["group_vars/"+group+".yml"] = fmt.Sprintf("setting_%d: %s\nrack: none\n", len(hosts)%60, group)
	}
	return layOut(b, content, nil)
}

// BenchmarkFleet sets loading beside its floor, which is to read and parse the hosts' files.
func BenchmarkFleet(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			docs := fleet(b, size)
			loadFleet := func(b *testing.B) *Vars {
				inv, err := Load(docs, Options{Sources: []string{"hosts.ini"}})
				check(b, err)
				return loadAll(b, inv, ".")
			}
			b.Run("floor", func(b *testing.B) {
				for b.Loop() {
					parallel.Each(size, func(n int) {
						if _, err := docs.Load(fmt.Sprintf("host_vars/node%06d.example.com.yml", n)); err != nil {
							b.Error(err)
						}
					})
				}
			})
			b.Run("load", func(b *testing.B) {
				for b.Loop() {
					loadFleet(b)
				}
			})
			b.Run("columns", func(b *testing.B) {
				vars := loadFleet(b)
				for b.Loop() {
					clear(vars.columns)
					for _, name := range vars.Names() {
						vars.Column(name)
					}
				}
			})
		})
	}
}
