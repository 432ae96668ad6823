# The launcher reads the agent's requests and forks a keeper for each run. The keeper is the parent of the run's main
# process: it copies the output, counts the time limit, ends the process tree and journals the end and what the run
# used, with or without an agent. It holds a lock on the run's journal entry while it lives, so nobody has to trust a
# process id.
#
# Standard output carries "started RUN" and "ended RUN" to the agent, the latter followed by the lines of the end if
# the journal would not take them.
use strict;
use warnings;
use Fcntl qw(:flock F_SETFL F_SETOWN O_APPEND O_ASYNC O_CREAT O_NONBLOCK O_WRONLY);
BEGIN { require './common.pl'; require './cgroups.pl'; require './door.pl' }

# Every page of the launcher makes each fork dearer, so these parts are compiled only by a process that needs them.
# They are read now, because a later agent replaces the files while this one's keepers live.
my %uncompiled = map { $_ => read_file($_) } qw(container.pl namespaces.pl masks.pl ports.pl tunnels.pl);

sub need {
    eval "#line 1 $_\n" . delete $uncompiled{$_} or die $@ for grep { exists $uncompiled{$_} } @_;
}

use constant { PIPE_BYTES => 1 << 16, KEPT_LOG_BYTES => 8 << 20 };

my ($journal, $logs, $grace_seconds) = @ARGV;
my $launcher_lock;

# Signals are blocked except inside sigsuspend, so none is missed, even by a keeper that has just been forked.
our %received;
my $NO_SIGNALS = POSIX::SigSet->new;
my %SIGNALS = (
    ALRM => POSIX::SIGALRM, CHLD => POSIX::SIGCHLD, TERM => POSIX::SIGTERM, USR1 => POSIX::SIGUSR1,
    IO => 29,
);

sub wait_for_signal { POSIX::sigsuspend($NO_SIGNALS) }

# With these variables alone, and none of the keeper's ways with signals. Returns only if it cannot.
sub exec_afresh {
    my ($variables, @words) = @_;
    umask 022;
    %ENV = map { split /=/, $_, 2 } @$variables;
    $SIG{$_} = 'DEFAULT' for keys %SIGNALS, qw(HUP INT QUIT PIPE XFSZ);
    POSIX::sigprocmask(POSIX::SIG_SETMASK, $NO_SIGNALS);
    no warnings 'exec';
    exec { $words[0] } @words;
}

sub tell_agent { syswrite STDOUT, "@_\n" }

# Returns what could not be written, as on a full disk.
sub append {
    my ($file, $bytes) = @_;
    while (length $bytes) {
        my $count = syswrite $file, $bytes or last;
        substr $bytes, 0, $count, '';
    }
    return $bytes;
}

# Takes names and values. A cause goes last, as it says that the entry is complete.
sub entry_lines {
    my %values = @_;
    s/([^A-Za-z0-9_])/sprintf '%%%02X', ord $1/ge for values %values;
    return join '', map { "$_=$values{$_}\n" } sort { ($a eq 'cause') <=> ($b eq 'cause') } keys %values;
}

sub in_child {
    my ($name, $body) = @_;
    my $pid = fork;
    return $pid if !defined $pid || $pid;
    close $launcher_lock;
    open STDIN, '<', '/dev/null';
    $0 = $name;
    my $done = eval { $body->(); 1 } or warn "$name: $@";
    POSIX::_exit($done ? 0 : 1);
}

# ---- The run's main process

sub exec_job {
    my ($request, $output, $failures, $cgroups, $errors) = @_;
    eval {
        POSIX::setsid();
        join_cgroups($request, $cgroups);
        open STDOUT, '>&', $output and open STDERR, '>&', $errors // $output or die "The job's output cannot be opened: $!.\n";
        # So that the job can open /dev/stdout.
        chown $request->{uid}[0], -1, $output, $errors // () if $request->{uid};
        become_user($request);
        prctl(PR_SET_PDEATHSIG, POSIX::SIGKILL);
        enter_folder($request);
        1;
    } or do {
        syswrite $failures, $@;
        POSIX::_exit(1);
    };
    my $program = $request->{word}[0];
    exec_afresh($request->{variable}, @{ $request->{word} });
    my $error = $!;
    if ($program !~ m{/} && !grep { -f "$_/$program" } split /:/, $ENV{PATH}) {
        syswrite STDERR, "tarn: $program: command not found in PATH=$ENV{PATH}\n";
        if (-f $program) {
            syswrite STDERR, "tarn: For the file in the job's folder, write ./$program or put its interpreter first.\n";
        } elsif ($program =~ /\s/) {
            syswrite STDERR, "tarn: No shell reads a command. Give its words apart, or put sh -c before it.\n";
        }
        POSIX::_exit(127);
    }
    syswrite STDERR, "tarn: $program cannot be run: $error\n";
    POSIX::_exit($error == POSIX::ENOENT ? 127 : 126);
}

# ---- The keeper

# A cgroup lists its members, which spares a walk over all of the host's processes.
sub members {
    my ($run) = @_;
    if (my $cgroup = $run->{cgroups}[0]) {
        my @members = cgroup_members($cgroup);
        return @members if @members;
    }
    return descendants($$);
}

# Once to each process: to the main process's group as a whole, and to the members that have left it.
sub signal_tree {
    my ($run, @signals) = @_;
    my @strays = grep { getpgrp($_) != $run->{main} } members($run);
    kill $_, -$run->{main}, @strays for @signals;
}

# Notes the main process's exit code, and says whether any process is left. Orphans are the keeper's children.
sub reap {
    my ($run) = @_;
    my $pid;
    while (($pid = waitpid -1, POSIX::WNOHANG) > 0) {
        $run->{exit} //= $? & 127 ? 128 + ($? & 127) : $? >> 8 if $pid == $run->{main};
    }
    return $pid == 0;
}

# Says whether more may be waiting. The middle of a long log is never read, and gives its disk space back.
sub copy_output {
    my ($run, $last) = @_;
    for (1 .. 16) {
        my $count = sysread $run->{output}, my $bytes, PIPE_BYTES;
        $bytes = masked($run->{masks}, $bytes // '', $last && !$count) if $run->{masks};
        if (!length $bytes) {
            $count ? next : return 0;
        }
        $run->{opened} ||= sysopen $run->{log}, "$logs/$run->{id}", O_WRONLY | O_CREAT | O_APPEND, 0600;
        if (my $lost = length($run->{opened} ? append($run->{log}, $bytes) : $bytes)) {
            $run->{lost} += $lost;
            $run->{lost_because} = "$!";
            next;
        }
        # By the file's own size, as RunLog.java reckons it, since someone may have emptied the file.
        my $hole = (int((-s $run->{log} || 0) / KEPT_LOG_BYTES) - 2) * KEPT_LOG_BYTES;
        punch_hole($run->{log}, KEPT_LOG_BYTES, $hole) if $hole > 0 && $hole != $run->{hole};
        $run->{hole} = $hole;
    }
    return 1;
}

sub asked_end {
    my ($alarm) = @_;
    return $received{USR1} ? 'STOPPED' : $received{TERM} ? 'LOST' : $alarm ? 'TIME_LIMIT' : undef;
}

# Ignoring a signal discards one that is pending, which would cut the grace short.
sub begin_grace {
    local $SIG{ALRM} = 'IGNORE';
    alarm shift;
}

sub lost_to_shutdown { (cause => 'LOST', message => 'The run was ended because its machine was being shut down.') }

sub note_lost_log {
    my ($run, $end) = @_;
    $end->{message} = join ' ', $end->{message} // (),
        "The log lacks $run->{lost} bytes, which the machine could not write: $run->{lost_because}." if $run->{lost};
}

# Returns the cause once the main process has ended by itself, or else when the tree has gone or its grace is over.
sub supervise {
    my ($run) = @_;
    my $cause;
    while (1) {
        wait_for_signal();
        kill 'IO', $$ if copy_output($run);
        admit_tunnels($run);
        my $alive = reap($run);
        my $alarm = delete $received{ALRM};
        if ($cause) {
            return $cause if $alarm || !$alive;
        } elsif (defined $run->{exit}) {
            return $received{TERM} ? 'LOST' : 'EXITED';
        } elsif ($cause = asked_end($alarm)) {
            begin_grace($grace_seconds);
            signal_tree($run, qw(TERM CONT));
        }
    }
}

# On a full disk the agent is told the end directly. It may not be there, so the keeper stays until the journal has
# taken the end, node-service has stored it, or the machine is shut down.
sub report_end {
    my ($id, $entry, $lines) = @_;
    my $unwritten = append($entry, $lines);
    tell_agent('ended', $id, length $unwritten ? split /\n/, $lines : ());
    while (length $unwritten && -e "$journal/$id" && !$received{TERM}) {
        alarm 1;
        wait_for_signal();
        $unwritten = append($entry, $unwritten);
    }
}

sub keep {
    my ($request, $entry) = @_;
    need($request->{engine} ? qw(container.pl namespaces.pl) : (), $request->{mask} ? 'masks.pl' : ());
    my $run = { id => $request->{run}[0], hole => 0, request => $request };
    $run->{masks} = new_masks($request) if $request->{mask};
    # Not a session of its own: Linux shares the CPUs between sessions, and a burst of keepers would crowd out the host's others.
    POSIX::setpgid(0, 0);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    return report_end($run->{id}, $entry, entry_lines(keep_container($request, $run, $grace_seconds))) if $request->{engine};
    pipe $run->{output}, my $output and pipe my $failures, my $failures_writer or die "No pipe: $!.\n";
    fcntl $run->{output}, F_SETOWN, 0 + $$;
    fcntl $run->{output}, F_SETFL, O_ASYNC | O_NONBLOCK;
    ($run->{cgroups}, my $unlimited) = make_cgroups($request);
    my $cgroup = $run->{cgroups}[0];

    my $began = monotonic_nanos();
    $run->{main} = fork;
    exec_job($request, $output, $failures_writer, $run->{cgroups}) if defined $run->{main} && !$run->{main};
    my $failure = $run->{main} ? '' : "The machine cannot start a process: $!.";
    close $_ for $output, $failures_writer;
    sysread $failures, $failure, PIPE_BYTES if $run->{main};

    my %end;
    if ($failure) {
        waitpid $run->{main}, 0 if $run->{main};
        %end = (cause => 'START_FAILED', message => $failure =~ s/\n\z//r);
    } else {
        open_door($run);
        tell_agent('started', $run->{id});
        alarm $request->{seconds}[0];
        my ($cause, $pause) = (supervise($run), 0.001);
        close_door($run);
        while (reap($run)) {
            write_file("$cgroup/cgroup.kill", '1') if $cgroup;
            signal_tree($run, 'KILL');
            pause_longer(\$pause);
        }
        copy_output($run, 1);
        %end = $cause ne 'LOST' ? (cause => $cause, exit => $run->{exit}) : lost_to_shutdown();
        note_lost_log($run, \%end);
        @end{qw(unlimited message)} = (1, join ' ', $end{message} // (),
            "The machine could not set its limits: $unlimited.") if $unlimited;
        # The names are those of Counter.java.
        %end = (%end, read_counters($request), elapsed => monotonic_nanos() - $began);
        @end{qw(reapedcpu mostresident)} = reaped_usage();
    }
    remove_cgroup($_) for @{ $run->{cgroups} };
    report_end($run->{id}, $entry, entry_lines(%end));
}

# ---- The launcher

# The requests of the keepers and watchers that have not been reaped, by process id.
my (%keepers, %watchers);

sub start_run {
    my ($request) = @_;
    my $id = $request->{run}[0];
    open my $entry, '>>', "$journal/$id" or return tell_agent('ended', $id);
    flock $entry, LOCK_EX;
    if (my $pid = in_child("tarn-keeper $id", sub { keep($request, $entry) })) {
        append($entry, entry_lines(keeper => $pid));
        $keepers{$pid} = { map { $_ => $request->{$_} } qw(run cgroup engine enginevariable container name) };
    } else {
        append($entry, entry_lines(cause => 'START_FAILED', message => "The machine cannot start a process: $!."));
        tell_agent('ended', $id);
    }
}

sub keeper_ids {
    my ($entry) = @_;
    return map { /^keeper=(\d+)$/ } <$entry>;
}

sub is_keeper_of {
    my ($pid, $id) = @_;
    open my $name, '<', "/proc/$pid/cmdline" or return;
    return index(<$name> // '', "tarn-keeper $id") == 0;
}

# For a run whose keeper cannot speak for it: it is an earlier agent's, or has been killed.
sub watch_run {
    my ($request) = @_;
    my $id = $request->{run}[0];
    my $pid = in_child("tarn-watcher $id", sub {
        my @pids;
        if (open my $entry, '<', "$journal/$id") {
            flock $entry, LOCK_SH;
            @pids = keeper_ids($entry);
        }
        # A keeper that lives without this lock has the original of a copied journal, and the cgroups are still its own.
        my $copied = grep { is_keeper_of($_, $id) } @pids;
        remove_cgroup($_) for $copied ? () : @{ $request->{cgroup} // [] };
        unlink grep { !door_answers($_) } map { door_name($_) } @pids;
        if ($request->{engine} && !$copied) {
            need('container.pl');
            remove_container($request);
        }
        tell_agent('ended', $id);
    }) or die "The launcher cannot start a process: $!.\n";
    $watchers{$pid} = 1;
}

sub signal_keeper {
    my ($request, $signal) = @_;
    open my $entry, '<', "$journal/$request->{run}[0]" or return;
    return if flock $entry, LOCK_SH | LOCK_NB;
    kill $signal, keeper_ids($entry);
}

my %ACTIONS = (
    start => \&start_run,
    watch => \&watch_run,
    stop => sub { signal_keeper(shift, 'USR1') },
    shutdown => sub { signal_keeper(shift, 'TERM') },
);

POSIX::setsid();
$0 = 'tarn-launcher';
$SIG{$_} = 'IGNORE' for qw(HUP PIPE XFSZ);
$SIG{$_} = sub { $received{ $_[0] } = 1 } for keys %SIGNALS;
POSIX::sigprocmask(POSIX::SIG_SETMASK, POSIX::SigSet->new(values %SIGNALS));
umask 077;

# An earlier agent's launcher may still be starting the runs that it was given.
open $launcher_lock, '<', $journal and flock $launcher_lock, LOCK_EX or die "$journal cannot be locked: $!.\n";

while (1) {
    vec(my $readable = '', fileno STDIN, 1) = 1;
    if (select($readable, undef, undef, %keepers || %watchers ? 0.25 : undef) > 0) {
        my $request = read_request() or last;
        $ACTIONS{ $request->{action}[0] }->($request);
    }
    while ((my $pid = waitpid -1, POSIX::WNOHANG) > 0) {
        delete $watchers{$pid};
        my $request = delete $keepers{$pid};
        watch_run($request) if $request && $?;
    }
}
kill 'KILL', keys %watchers;
