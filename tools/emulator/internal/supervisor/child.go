package supervisor

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"
	"unsafe"
)

// runChild runs a command as if it were this process: it gets our signals, and dies with us.
func runChild(command, environment []string) syscall.WaitStatus {
	runtime.LockOSThread() // Pdeathsig goes by the thread
	child := exec.Command(command[0], command[1:]...)
	if errors.Is(child.Err, exec.ErrDot) {
		child.Err = nil
	}
	child.Env, child.Stdin, child.Stdout, child.Stderr = environment, os.Stdin, os.Stdout, os.Stderr
	child.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	signals := make(chan os.Signal, 8)
	for _, s := range []os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGALRM, syscall.SIGABRT} {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	if err := child.Start(); err != nil {
		const cannotRun, notFound = 126, 127 // as in a shell
		say("%v", err)
		if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
			return notFound << 8
		}
		return cannotRun << 8
	}
	go func() {
		for s := range signals {
			if fromKeyboard := (s == syscall.SIGINT || s == syscall.SIGQUIT) && inForeground(); !fromKeyboard {
				_ = child.Process.Signal(s) // it may have ended
			}
		}
	}()
	_ = child.Wait() // its state tells
	return child.ProcessState.Sys().(syscall.WaitStatus)
}

// inForeground tells whether the terminal sends its signals to us, and so to the child too.
func inForeground() bool {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer terminal.Close()
	var group int32
	_, _, errno := syscall.Syscall(syscall.SYS_IOCTL, terminal.Fd(), syscall.TIOCGPGRP, uintptr(unsafe.Pointer(&group)))
	return errno == 0 && int(group) == syscall.Getpgrp()
}

// endAs ends this process in the way that the child has ended.
func endAs(status syscall.WaitStatus) {
	if !status.Signaled() {
		os.Exit(status.ExitStatus())
	}
	// Our core must not replace the child's, and os/signal cannot give SIGSEGV its default back.
	_ = syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{})
	var defaultAction [4]uint64
	const maskSize = 8
	_, _, _ = syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(status.Signal()), uintptr(unsafe.Pointer(&defaultAction)), 0, maskSize, 0, 0)
	_ = syscall.Tgkill(os.Getpid(), syscall.Gettid(), status.Signal())
	os.Exit(128 + int(status.Signal()))
}
