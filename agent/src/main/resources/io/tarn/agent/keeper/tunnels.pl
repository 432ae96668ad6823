# The relay of one tunnel, which came in at the door of door.pl. The agent writes a request, and then the input. The
# relay answers in frames of a kind, a length and bytes, as Door.java lists them.
use strict;
use warnings;
use Fcntl qw(F_SETFL O_NONBLOCK);

use constant { PIECE_BYTES => 1 << 16, TICK_SECONDS => 0.25, PATIENCE_TICKS => 8 };

sub frame { pack 'a N/a', $_[0], $_[1] // '' }

sub serve_tunnel {
    my ($run, $agent) = @_;
    # A container's processes descend from its first, and need not from the keeper.
    my @ancestors = (getppid, $run->{shell} // ());
    prctl(PR_SET_PDEATHSIG, POSIX::SIGKILL);
    delete @$run{qw(door output log)};
    open STDIN, '<&', $agent or return;
    my $order = read_request() or return;
    open STDIN, '<', '/dev/null';
    # The agent finds the door by a process id, which may have been an earlier keeper's.
    return if $order->{run}[0] ne $run->{id};
    return run_command($run, $order->{word}, $agent) if $order->{word};

    # With the job's rights, so that it reaches nothing that the job itself could not.
    become_user($run->{request});
    prctl(PR_SET_PDEATHSIG, POSIX::SIGKILL);
    my ($socket, $problem) = connect_to_job($order->{port}[0], @ancestors);
    return syswrite $agent, frame('P', $problem) unless $socket;
    relay($agent, $socket, { 1 => $socket }, sub { %{ $_[0] } ? undef : frame('C') });
}

sub run_command {
    my ($run, $words, $agent) = @_;
    my (%outputs, @variables);
    eval { @variables = prepare_for_command($run) if $run->{shell}; 1 }
        or return syswrite $agent, frame('U', $@ =~ s/\n\z//r);
    my $job = { %{ $run->{request} }, word => $words, variable => [@variables, @{ $run->{request}{variable} }] };
    my $piped = pipe(my $its_input, my $input) && pipe($outputs{1}, my $output) && pipe($outputs{2}, my $errors);
    $piped &&= pipe my $failures, my $failures_writer;
    my $pid = $piped ? fork : undef;
    return syswrite $agent, frame('U', "The machine cannot start a process: $!.") unless defined $pid;
    if (!$pid) {
        open STDIN, '<&', $its_input;
        chown $run->{request}{uid}[0], -1, $its_input if $run->{request}{uid};
        if ($run->{shell} && !eval { enter_container($run); 1 }) {
            syswrite $failures_writer, $@;
            POSIX::_exit(1);
        }
        exec_job($job, $output, $failures_writer, $run->{cgroups}, $errors);
    }
    close $_ for $its_input, $output, $errors, $failures_writer;
    sysread $failures, my $failure, PIECE_BYTES;
    return syswrite $agent, frame('U', $failure =~ s/\n\z//r) if $failure;

    # So that the command's end cuts a wait short.
    POSIX::sigprocmask(POSIX::SIG_UNBLOCK, POSIX::SigSet->new(POSIX::SIGCHLD));
    my $exit;
    my $has_ended = sub {
        $exit //= $? & 127 ? 128 + ($? & 127) : $? >> 8 if waitpid($pid, POSIX::WNOHANG) > 0;
        return defined $exit;
    };
    return if relay($agent, $input, \%outputs, sub { $has_ended->() ? rest_of(\%outputs) . frame('X', $exit) : undef });

    kill $_, -$pid for qw(TERM CONT);
    for (1 .. PATIENCE_TICKS) {
        last if $has_ended->();
        select undef, undef, undef, TICK_SECONDS;
    }
    kill 'KILL', -$pid;
}

# What the pipes hold now. A process that the command has left behind may keep them open, and go on writing.
sub rest_of {
    my ($outputs) = @_;
    my $frames = '';
    for my $kind (sort keys %$outputs) {
        for (1 .. 16) {
            sysread $outputs->{$kind}, my $bytes, PIECE_BYTES or last;
            $frames .= frame($kind, $bytes);
        }
    }
    return $frames;
}

# Copies both ways, and reads nothing until what was read before has been written. `ending` is given the outputs that
# are still open, and returns the last frames once there are such. Says whether the agent stayed for them.
sub relay {
    my ($agent, $input, $outputs, $ending) = @_;
    fcntl $_, F_SETFL, O_NONBLOCK for $agent, $input, values %$outputs;
    my ($to_agent, $to_job, $hearing, $last) = (frame('O'), '', 1);
    while (1) {
        $to_agent .= $last if !defined $last && defined($last = $ending->($outputs));
        return 1 if defined $last && !length $to_agent;

        my ($readable, $writable) = ('', '');
        vec($readable, fileno $agent, 1) = 1 if $hearing && !length $to_job;
        vec($readable, fileno $_, 1) = 1 for length $to_agent ? () : values %$outputs;
        vec($writable, fileno $agent, 1) = 1 if length $to_agent;
        vec($writable, fileno $input, 1) = 1 if length $to_job;
        my $ready = select $readable, $writable, undef, TICK_SECONDS;
        next if $ready < 0;
        # Only a write shows that the agent has gone.
        $to_agent .= frame('.') if !$ready && !length $to_agent;

        for my $kind (grep { vec $readable, fileno $outputs->{$_}, 1 } sort keys %$outputs) {
            my $count = sysread $outputs->{$kind}, my $bytes, PIECE_BYTES;
            $to_agent .= frame($kind, $bytes) if $count;
            delete $outputs->{$kind} if !$count && (defined $count || $! != POSIX::EAGAIN);
        }
        my $input_ends;
        if (vec $readable, fileno $agent, 1) {
            my $count = sysread $agent, $to_job, PIECE_BYTES;
            $input_ends = !$count && (defined $count || $! != POSIX::EAGAIN);
            # Input that was cut off must not pass for input that has ended.
            $to_agent .= frame('.') if $input_ends;
        }
        write_some($agent, \$to_agent) or return 0;
        # What the job will not take is dropped, and its output still counts.
        $to_job = '' unless write_some($input, \$to_job);
        if ($input_ends) {
            $hearing = 0;
            -S $input ? shutdown $input, 1 : close $input;
        }
    }
}

# Says whether the other end is still there.
sub write_some {
    my ($file, $bytes) = @_;
    return 1 unless length $$bytes;
    my $count = syswrite $file, $$bytes;
    substr $$bytes, 0, $count // 0, '';
    return defined $count || $! == POSIX::EAGAIN;
}

1;
