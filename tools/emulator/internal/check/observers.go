package check

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/access"
)

// Idle is an observer that does nothing. Others embed it.
type Idle struct{}

func (Idle) StartWorkgroup(*Workgroup)             {}
func (Idle) Step(*Wave, *Site)                     {}
func (Idle) Access(*Wave, *Site, []*access.Access) {}
func (Idle) Wait(*Wave, *Site, isa.WaitCounts)     {}
func (Idle) Barrier([]*Wave)                       {}
func (Idle) GridBarrier(*Wave, bool)               {}
func (Idle) EndWorkgroup()                         {}
func (Idle) Close()                                {}

// Observers is those of one core, by what they want.
type Observers struct {
	All, Step, Access, Wait, Barrier, EndWorkgroup []Observer
}

// Reset replaces the observers by new ones.
func (o *Observers) Reset(watches []Watch) {
	*o = Observers{o.All[:0], o.Step[:0], o.Access[:0], o.Wait[:0], o.Barrier[:0], o.EndWorkgroup[:0]}
	for _, watch := range watches {
		observer, wanted := watch.Observer()
		o.All = append(o.All, observer)
		for bit, list := range [...]*[]Observer{&o.Step, &o.Access, &o.Wait, &o.Barrier, &o.EndWorkgroup} {
			if wanted>>bit&1 != 0 {
				*list = append(*list, observer)
			}
		}
	}
}
