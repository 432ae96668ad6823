# What the other scripts share. They use only the modules of a minimal Perl, and treat all text as bytes.
use strict;
use warnings;
use POSIX ();

my %SYSTEM_CALLS = (
    x86_64 => { prctl => 157, fallocate => 285, getrusage => 98, clock_gettime => 228 },
    aarch64 => { prctl => 167, fallocate => 47, getrusage => 165, clock_gettime => 113 },
);
my $ARCHITECTURE = (POSIX::uname())[4];
$^O eq 'linux' && $SYSTEM_CALLS{$ARCHITECTURE} or die "Tarn runs jobs on Linux for x86_64 and aarch64.\n";

use constant { PR_SET_PDEATHSIG => 1, PR_SET_CHILD_SUBREAPER => 36, PR_SET_NO_NEW_PRIVS => 38, PUNCH_HOLE => 3 };
use constant { CLOCK_MONOTONIC => 1, RUSAGE_CHILDREN => -1 };

sub prctl {
    my ($option, $value) = @_;
    syscall($SYSTEM_CALLS{$ARCHITECTURE}{prctl}, $option, $value, 0, 0, 0) == 0 or die "prctl $option failed: $!.\n";
}

# Gives the disk space of part of a file back, where the file system can.
sub punch_hole {
    my ($file, $offset, $length) = @_;
    syscall($SYSTEM_CALLS{$ARCHITECTURE}{fallocate}, fileno $file, PUNCH_HOLE, $offset, $length);
}

sub monotonic_nanos {
    syscall($SYSTEM_CALLS{$ARCHITECTURE}{clock_gettime}, CLOCK_MONOTONIC, my $time = "\0" x 16);
    my ($seconds, $nanos) = unpack 'q2', $time;
    return $seconds * 1_000_000_000 + $nanos;
}

# Of all the processes that have been waited for: their CPU time in nanoseconds, and the most bytes that one held.
sub reaped_usage {
    syscall($SYSTEM_CALLS{$ARCHITECTURE}{getrusage}, RUSAGE_CHILDREN, my $usage = "\0" x 144);
    my ($user, $user_micros, $system, $system_micros, $kibibytes) = unpack 'q5', $usage;
    return ((($user + $system) * 1_000_000 + $user_micros + $system_micros) * 1000, $kibibytes * 1024);
}

# Each process as [id, parent].
sub processes {
    opendir my $all, '/proc' or return;
    return map {
        my ($pid, $file, $line) = $_;
        open($file, '<', "/proc/$pid/stat") && sysread($file, $line, 4096) && $line =~ /.*\) \S (\d+)/s ? [$pid, $1] : ();
    } grep { /^\d+$/ } readdir $all;
}

sub descendants {
    my ($pid) = @_;
    my %children;
    push @{ $children{ $_->[1] } }, $_->[0] for processes();
    my @found = @{ delete $children{$pid} // [] };
    for (my $next = 0; $next < @found; $next++) {
        push @found, @{ delete $children{ $found[$next] } // [] };
    }
    return @found;
}

sub pause_longer {
    my ($seconds) = @_;
    select undef, undef, undef, $$seconds;
    $$seconds *= 2 if $$seconds < 0.5;
}

sub read_bytes {
    my ($count, $bytes) = (shift, '');
    while (length $bytes < $count) {
        sysread(STDIN, $bytes, $count - length $bytes, length $bytes) or return;
    }
    return $bytes;
}

# The next request that Request.java wrote, as lists of values by name; nothing once the agent has gone.
sub read_request {
    my $length = read_bytes(4) // return;
    my @words = unpack '(N/a)*', read_bytes(unpack 'N', $length) // return;
    my %request;
    while (my ($name, $value) = splice @words, 0, 2) {
        push @{ $request{$name} }, $value;
    }
    return \%request;
}

# Gives up root for good, if the request names a user. The first group is the primary one.
sub become_user {
    my ($request) = @_;
    return unless $request->{uid};
    my ($uid, $gid) = ($request->{uid}[0], $request->{group}[0]);
    $) = "$gid @{ $request->{group} }";
    my %wanted = map { $_ => 1 } @{ $request->{group} };
    POSIX::setgid($gid) && POSIX::setuid($uid) && $< == $uid && $> == $uid && !grep { !$wanted{$_} } split ' ', $)
        or die "The agent cannot become the Unix user $uid: $!.\n";
    prctl(PR_SET_NO_NEW_PRIVS, 1);
}

# Whether the working folder is one of these, given by their real paths, or lies below one.
sub is_in {
    my $entered = (POSIX::getcwd() // return) . '/';
    return scalar grep { index($entered, s{/?\z}{/}r) == 0 } @_;
}

# A workdir is judged once it has been entered, as the job's user, so no link can be swapped in between.
sub enter_folder {
    my ($request) = @_;
    if (!$request->{workdir}) {
        chdir $request->{folder}[0] or die "The job's folder cannot be entered: $!.\n";
        return;
    }
    my ($workdir, @shared) = ($request->{workdir}[0], @{ $request->{shared} // [] });
    chdir $workdir or die "The workdir $workdir cannot be entered by the job's Unix user $>: $!.\n";
    is_in(@shared)
        or die "The workdir $workdir is outside this machine's shared paths: " . (join(', ', @shared) || 'none') . ".\n";
}

1;
