# A run's cgroups. RunCgroups.java names the folders and files, so nothing here depends on the version of cgroups.
use strict;
use warnings;
use Fcntl qw(O_WRONLY);

sub write_file {
    my ($path, $text) = @_;
    sysopen my $file, $path, O_WRONLY or return;
    return syswrite $file, $text;
}

sub read_file {
    open my $file, '<', shift or return '';
    local $/;
    return <$file> // '';
}

sub cgroup_members { grep { $_ > 0 } split ' ', read_file("$_[0]/cgroup.procs") }

# Returns those that could be made, and why the run's limits could not be set, if so.
sub make_cgroups {
    my ($request) = @_;
    my @made = grep { mkdir $_, 0755 } @{ $request->{cgroup} // [] };
    my $problem;
    for (@{ $request->{limit} // [] }) {
        my ($file, $value) = split /\n/;
        write_file($file, $value) or $problem //= "$!";
    }
    write_file(split /\n/) for @{ $request->{setting} // [] };
    return (\@made, $problem);
}

# A job that inherited the agent's protection from the OOM killer would hang at its limit.
sub give_up_oom_protection {
    write_file('/proc/self/oom_score_adj', '0') if read_file('/proc/self/oom_score_adj') =~ /^-/;
}

# For the job's own process, before it executes. The keeper stays outside, where no limit of the job's can reach it.
sub join_cgroups {
    my ($request, $cgroups) = @_;
    give_up_oom_protection() if $request->{limit};
    for (@$cgroups) {
        next if write_file("$_/cgroup.procs", '0') || !$request->{limit};
        die "The job cannot be held to its limits, as it cannot join $_: $!.\n";
    }
}

# Names and values, of those that this kernel has.
sub read_counters {
    my ($request) = @_;
    my %files;
    return map {
        my ($file, $key, $scale, $name) = split /\n/;
        my $text = "\n" . ($files{$file} //= read_file($file));
        my $at = index $text, length $key ? "\n$key " : "\n";
        $at >= 0 && substr($text, $at + 1 + length $key, 32) =~ /^ ?(\d+)/ ? ($name => $1 * $scale) : ();
    } @{ $request->{counter} // [] };
}

# Only v2 can kill a cgroup as a whole, and only since Linux 5.14.
sub kill_cgroup {
    my ($cgroup) = @_;
    write_file("$cgroup/cgroup.kill", '1') or kill 'KILL', cgroup_members($cgroup);
}

# Kills what is in it, and waits for some seconds while that gives its memory back.
sub remove_cgroup {
    my ($cgroup) = @_;
    my $pause = 0.001;
    for (1 .. 20) {
        return if rmdir $cgroup or $! != POSIX::EBUSY;
        kill_cgroup($cgroup);
        pause_longer(\$pause);
    }
}

1;
