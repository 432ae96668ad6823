# What a keeper does inside a container's namespaces; loaded with container.pl. Paths there are the image's to choose,
# so as root it opens and makes nothing there.
use strict;
use warnings;

use constant SETNS => (POSIX::uname())[4] eq 'x86_64' ? 308 : 268;
use constant { OPEN_TREE => 428, MOVE_MOUNT => 429, MOUNT_SETATTR => 442, PR_CAPBSET_DROP => 24 };
use constant { AT_FDCWD => -100, AT_EMPTY_PATH => 0x1000, AT_RECURSIVE => 0x8000, OPEN_TREE_CLONE => 1 };
use constant { MOVE_MOUNT_F_EMPTY_PATH => 4, MOVE_MOUNT_T_SYMLINKS => 0x10, MOUNT_ATTR_RDONLY => 1 };
use constant MS_PRIVATE => 1 << 18;

# An image's shell can make its variables any size, and the relay reads them outside the job's limits.
use constant MOST_VARIABLE_BYTES => 1 << 20;

# They stay those that the runtime made, whatever the process does later. Nothing unless it has mounts of its own and is
# still among the host's users: in a user namespace of its making it could undo a mount's being read-only.
sub namespaces_of {
    my ($pid) = @_;
    my %namespaces;
    open $namespaces{$_}, '<', "/proc/$pid/ns/$_" or return for qw(pid ipc uts net cgroup mnt);
    return if (stat $namespaces{mnt})[1] == (stat '/proc/self/ns/mnt')[1];
    return shares_namespace($pid, 'user') ? \%namespaces : undef;
}

sub shares_namespace {
    my ($pid, $kind) = @_;
    return (readlink("/proc/$pid/ns/$kind") // '') eq (readlink("/proc/self/ns/$kind") // '');
}

sub enter_namespaces {
    my ($run, @kinds) = @_;
    # No module may come from the image.
    @INC = ();
    syscall(SETNS, fileno $run->{namespaces}{$_}, 0) == 0 or die "The container cannot be entered: $!.\n" for @kinds;
}

# ---- Mounts

# A copy of a path's mounts that is attached nowhere, and passes no later mount back to the host.
sub detached_tree {
    my ($source, $read_only) = @_;
    my ($itself, $settings) = ('', pack 'Q4', $read_only ? MOUNT_ATTR_RDONLY : 0, 0, MS_PRIVATE, 0);
    my $tree = syscall OPEN_TREE, AT_FDCWD, $source, OPEN_TREE_CLONE | AT_RECURSIVE;
    $tree >= 0 && syscall(MOUNT_SETATTR, $tree, $itself, AT_EMPTY_PATH | AT_RECURSIVE, $settings, length $settings) == 0
        or die "$source cannot be mounted in the container: $!.\n";
    return $tree;
}

# A runtime follows an image's links as it makes mount points, so it is given only empty stand-ins. These go on top of
# them, once it has done. For a process that then ends.
sub attach_mounts {
    my ($request, $run) = @_;
    my @mounts = map { [split /\n/] } @{ $request->{mount} // [] };
    push @$_, detached_tree(@$_[0, 2]) for @mounts;
    enter_namespaces($run, 'mnt');
    for (@mounts) {
        my ($itself, $source, $target, undef, $tree) = ('', @$_);
        # From the mount that it lies in: the image could move a link on the way, and so leave a read-only one uncovered.
        my ($outer) = grep { index($target, "$_->[1]/") == 0 } reverse @mounts;
        my ($from, $path) = $outer ? ($outer->[3], substr $target, 1 + length $outer->[1]) : (AT_FDCWD, $target);
        syscall(MOVE_MOUNT, $tree, $itself, $from, $path, MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_SYMLINKS) == 0
            or die "$source cannot be mounted at $target in the container: $!.\n";
    }
}

# ---- Commands

# For a tunnel's relay, whose next child is then among the container's processes. Returns the image's variables. If the
# shell's id has gone to another process, the container has ended, and there can be no such child.
sub prepare_for_command {
    my ($run) = @_;
    enter_namespaces($run, 'pid');
    open my $file, '<', "/proc/$run->{shell}/environ" or return;
    sysread $file, my $variables, MOST_VARIABLE_BYTES or return;
    return $variables =~ /(?<![^\0])([^\0=]++=[^\0]*+)\0/g;
}

# For that child, before it gives up root. Its score is the one that StartScript.java gives the job.
sub enter_container {
    my ($run) = @_;
    my $folder = $run->{request}{container}[0];
    opendir my $links, $folder or die "The container cannot be entered: $!.\n";
    for (grep { -e } map { "$folder/$_/cgroup.procs" } grep { /^cgroup\./ } readdir $links) {
        write_file($_, '0') or die "The command cannot be held to the container's limits: $!.\n";
    }
    closedir $links;
    write_file('/proc/self/oom_score_adj', '250');
    prctl(PR_CAPBSET_DROP, $_) for 0 .. read_file('/proc/sys/kernel/cap_last_cap');
    enter_namespaces($run, qw(ipc uts net cgroup mnt));
}

1;
