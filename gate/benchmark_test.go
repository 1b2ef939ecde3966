package gate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate"
	"github.com/vargate/vargate/gate/internal/testrepo"
)

const (
	fleetRoles = 20
	fleetZones = 10
)

// fleetRole is one role as txtar text, with NAME for its name. Its tasks read an override, a group's value and a host's own.
const fleetRole = `-- roles/NAME/defaults/main.yml --
NAME_dir: /opt/NAME/{{ app_version }}
NAME_workers: 4
-- roles/NAME/tasks/main.yml --
- file: {path: "{{ NAME_dir }}", state: directory}
- template: {src: app.conf.j2, dest: "{{ NAME_dir }}/app.conf"}
  notify: Restart NAME
- shell: "{{ NAME_dir | quote }}/bin/migrate --node {{ node_id }} --zone {{ zone }}"
- shell: warm-cache {{ item }} {{ app_version | quote }}
  loop: [pages, images]
  when: node_id is even
-- roles/NAME/handlers/main.yml --
- name: Restart NAME
  service: {name: NAME, state: restarted}
-- roles/NAME/templates/app.conf.j2 --
version = {{ app_version }}
listen = {{ ansible_host }}:{{ 8000 + node_id % 100 }}
{% for worker in range(NAME_workers) %}
worker {{ worker }} in {{ zone | upper }}
{% endfor %}
`

// fleet is a repo as txtar text, in which every host has a host_vars file of its own.
func fleet(hosts int) string {
	var site, inventory, files strings.Builder
	site.WriteString("- hosts: all\n  roles:\n")
	for role := range fleetRoles {
		name := fmt.Sprint("service", role)
		fmt.Fprintf(&site, "    - %s\n", name)
		files.WriteString(strings.ReplaceAll(fleetRole, "NAME", name))
	}
	files.WriteString("-- group_vars/all.yml --\napp_version: 1.0.0\n")
	for zone := range fleetZones {
		fmt.Fprintf(&inventory, "[zone%d]\n", zone)
		fmt.Fprintf(&files, "-- group_vars/zone%d.yml --\nzone: z%[1]d\n", zone)
		for host := zone; host < hosts; host += fleetZones {
			fmt.Fprintf(&inventory, "node%d\n", host)
			fmt.Fprintf(&files, "-- host_vars/node%d.yml --\nnode_id: %[1]d\nansible_host: 10.0.%d.%d\n", host, host/256, host%256)
		}
	}
	return site.String() + "-- hosts.ini --\n" + inventory.String() + files.String()
}

func BenchmarkCheck(b *testing.B) {
	for _, hosts := range []int{10, 100, 1000} {
		b.Run(fmt.Sprint(hosts, "-hosts"), func(b *testing.B) {
			options := command(testrepo.LayOut(b, fleet(hosts)), "-e", "app_version=2.4.1")
			for b.Loop() {
				if result := mustCheck(b, options); result.Verdict != gate.Allow || result.Hosts != hosts {
					b.Fatalf("%s for %d hosts: %s", result.Verdict, result.Hosts, rulesOf(result))
				}
			}
		})
	}
}
