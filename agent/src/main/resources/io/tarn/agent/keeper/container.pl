# A keeper's work for a run that names an image; part of keeper.pl. The container's first process is a shell, which
# says "ready", reads the script that StartScript.java wrote, says "exit CODE" and waits. The job's output comes by a
# named pipe of its own. A container need not descend from its keeper, so it is known by that shell's process id.
use strict;
use warnings;
use Fcntl qw(F_SETFL F_SETOWN O_ASYNC O_NONBLOCK O_RDWR);

our %received;

use constant { ENGINE_SECONDS => 120, KEPT_WORDS_BYTES => 1000 };

# Podman hands an image's annotations to the runtime, which takes these for orders, and runs as root.
my $ORDERING_ANNOTATION = qr/"((?:org\.systemd|run\.oci|io\.podman|io\.container|module\.wasm)\.[^"]*)":/;

# ---- The engine

# In the process that then runs the container, so that whatever ends that one ends the pull too. Returns the image's id.
sub vetted_image {
    my ($request) = @_;
    my $name = $request->{vet}[0];
    my $ask = sub {
        my $pid = open(my $output, '-|') // return;
        if (!$pid) {
            prctl(PR_SET_PDEATHSIG, POSIX::SIGKILL);
            exec_afresh($request->{enginevariable} // [], $request->{engine}[0], @_, '--', $name);
            POSIX::_exit(126);
        }
        my $answer = join '', <$output>;
        return close $output ? $answer : undef;
    };
    prctl(PR_SET_PDEATHSIG, POSIX::SIGKILL);
    $ask->(qw(image exists)) // $ask->(qw(pull --quiet)) // POSIX::_exit(125);
    my ($id, $annotations) =
        ($ask->('image', 'inspect', '--format={{.ID}} {{json .Annotations}}') // '') =~ /\A([0-9a-f]{64}) (.*)/s
        or POSIX::_exit(125);
    return $id unless $annotations =~ $ORDERING_ANNOTATION;
    syswrite STDERR, "$name has the annotation $1, which could direct the container runtime.\n";
    POSIX::_exit(125);
}

# It has the agent's variables and none of the job's.
sub start_engine {
    my ($request, $input, $output, $errors, @words) = @_;
    my $pid = fork // die "The machine cannot start a process: $!.\n";
    return $pid if $pid;
    POSIX::setsid();
    my @streams = ($input, $output, $errors);
    POSIX::dup2(fileno $streams[$_], $_) // POSIX::_exit(126) for grep { $streams[$_] } 0 .. 2;
    # Podman's monitor leaves a file in its working folder after a kill for memory.
    chdir $request->{container}[0];
    give_up_oom_protection();
    @words = map { $_ eq $request->{vet}[0] ? vetted_image($request) : $_ } @words if $request->{vet};
    exec_afresh($request->{enginevariable} // [], $request->{engine}[0], @words);
    syswrite STDERR, "$request->{engine}[0] cannot be run: $!.\n";
    POSIX::_exit(126);
}

# What it prints. Its complaints go to the scripts' own log.
sub ask_engine {
    my ($request, @words) = @_;
    pipe my $reader, my $writer or die "No pipe: $!.\n";
    my ($pid, $answer) = (start_engine($request, undef, $writer, undef, @words), '');
    close $writer;
    while (1) {
        vec(my $readable = '', fileno $reader, 1) = 1;
        if (select($readable, undef, undef, ENGINE_SECONDS) <= 0) {
            kill 'KILL', -$pid;
            last;
        }
        sysread $reader, $answer, 4096, length $answer or last;
    }
    waitpid $pid, 0;
    return $answer;
}

sub inspect {
    my ($request, $field) = @_;
    return ask_engine($request, 'container', 'inspect', "--format={{.State.$field}}", $request->{name}[0]);
}

sub remove_container {
    my ($request) = @_;
    my $folder = $request->{container}[0];
    opendir my $files, $folder or return;
    ask_engine($request, 'rm', '--force', '--volumes', $request->{name}[0]);
    unlink map { "$folder/$_" } grep { !/^\./ } readdir $files;
    rmdir $folder;
}

# ---- The start

sub wake_on {
    fcntl $_, F_SETOWN, 0 + $$ and fcntl $_, F_SETFL, O_ASYNC | O_NONBLOCK for @_;
}

# In a process of its own, whose failure is the caller's.
sub apart {
    my ($work) = @_;
    pipe my $reader, my $writer or die "No pipe: $!.\n";
    my $pid = fork // die "The machine cannot start a process: $!.\n";
    if (!$pid) {
        eval { $work->(); 1 } or syswrite $writer, $@;
        POSIX::_exit(0);
    }
    close $writer;
    sysread $reader, my $failure, 1 << 16;
    waitpid $pid, 0;
    die $failure || "A process that was setting the container up has been killed.\n" if $failure || $?;
}

sub make_container_folder {
    my ($request, $run) = @_;
    my $folder = $request->{container}[0];
    my $made = mkdir $folder;
    for my $name (qw(passwd groups)) {
        my $file;
        $made &&= open($file, '>', "$folder/$name") && !length append($file, $request->{$name}[0]) && chmod 0644, $file;
    }
    $made && POSIX::mkfifo("$folder/output", 0600) && chown($request->{uid}[0], -1, "$folder/output")
        && sysopen $run->{output}, "$folder/output", O_RDWR
        or die "The machine cannot set the container up: $!.\n";
}

sub start_container {
    my ($request, $run) = @_;
    # The shell enters it later. It then sees only the mounts, so a link swapped in meanwhile leads nowhere else.
    apart(sub { become_user($request); enter_folder($request) }) if $request->{workdir};
    make_container_folder($request, $run);
    pipe my $input, $run->{script} and pipe $run->{answers}, my $answers and pipe $run->{errors}, my $errors
        or die "No pipe: $!.\n";
    wake_on(@$run{qw(output script answers errors)});
    $run->{main} = start_engine($request, $input, $answers, $errors, @{ $request->{word} });
}

# An engine's own settings could add to what it was asked for, and a remote one's process ids mean nothing here.
sub is_confined {
    my ($request, $pid) = @_;
    my %status = read_file("/proc/$pid/status") =~ /^(\w+):[ \t]*(.*)$/mg;
    my %allowed = map { $_ => 1 } @{ $request->{group} };
    return ($status{NSpid} // '') =~ /\s1\z/ && $status{CapBnd} !~ /[^0]/ && ($status{NoNewPrivs} // 1)
        && !grep({ $_ != $request->{uid}[0] } split ' ', $status{Uid})
        && !grep { !$allowed{$_} } split ' ', "$status{Gid} $status{Groups}";
}

# Under the names that RunContainer.java expects. A cgroup that the keeper is in too would measure others.
sub link_cgroups {
    my ($request, $pid) = @_;
    my %own = map { $_ => 1 } split /\n/, read_file('/proc/self/cgroup');
    for (grep { !$own{$_} } split /\n/, read_file("/proc/$pid/cgroup")) {
        my (undef, $controllers, $path) = split /:/, $_, 3;
        symlink "/sys/fs/cgroup/$_$path", "$request->{container}[0]/cgroup.$_" for $controllers =~ /(?:^|,)([^,]*)/g;
    }
}

sub begin_job {
    my ($request, $run) = @_;
    my ($pid) = inspect($request, 'Pid') =~ /^(\d+)$/;
    my $stat;
    $pid && open($stat, '<', "/proc/$pid/stat") && ($run->{namespaces} = namespaces_of($pid))
        && is_confined($request, $pid)
        or die "The container is not running on this machine as the job's Unix user alone, with no capabilities.\n";
    @$run{qw(shell stat)} = ($pid, $stat);
    apart(sub { attach_mounts($request, $run) });
    $run->{unsent} = $request->{script}[0];
    link_cgroups($request, $pid);
    open_door($run);
    tell_agent('started', $run->{id});
}

# ---- The run

sub has_not_ended { $_[0] =~ /.*\) (\S)/s && $1 ne 'Z' && $1 ne 'X' }

# The open file stays that of the same process, whoever gets its id next.
sub shell_lives {
    my ($run) = @_;
    my $line;
    return $run->{stat} && sysseek($run->{stat}, 0, 0) && sysread($run->{stat}, $line, 4096) && has_not_ended($line);
}

# Parents first, so that none sees a child end before it has its own signal. A tunnel's command descends from the
# keeper, as under Podman the shell does too.
sub job_processes {
    my ($run) = @_;
    return unless shell_lives($run);
    my %seen = ($run->{shell} => 1);
    return grep { !$seen{$_}++ && has_not_ended(read_file("/proc/$_/stat")) }
        descendants($run->{shell}), grep { !shares_namespace($_, 'pid') } descendants($$);
}

# An image chooses its own shell, which may say anything at any length, or read nothing.
sub converse {
    my ($run) = @_;
    for my $pipe (qw(answers errors)) {
        sysread $run->{$pipe}, my $bytes, 1 << 16 or next;
        $run->{said}{$pipe} = substr $run->{said}{$pipe} . $bytes, -KEPT_WORDS_BYTES;
        kill 'IO', $$;
    }
    $run->{unsent} = append($run->{script}, $run->{unsent});
    ($run->{code}) = $run->{said}{answers} =~ /^exit (\d{1,3})\n/m if $run->{shell} && !defined $run->{code};
}

sub engine_words {
    my ($run) = @_;
    return join(' ', split ' ', $run->{said}{errors}) || "its engine ended with exit code $run->{exit}.";
}

# For a container that has gone before its shell could say how the job ended. Once that shell has had the job's secrets,
# its words stay out of the message.
sub end_without_shell {
    my ($request, $run) = @_;
    $run->{shell} or die 'The container cannot be started: ' . engine_words($run) . "\n";
    return (cause => 'EXITED', exit => 137, oomkills => 1) if inspect($request, 'OOMKilled') =~ /true/;
    return (cause => 'LOST', message => "Its container was ended from outside, with exit code $run->{exit}.");
}

# A shell that never greets would run on unchecked. The time counts from when the engine has made the container.
sub await_greeting {
    my ($request, $run) = @_;
    $run->{made} //= monotonic_nanos() if -e "$request->{container}[0]/id";
    my $seconds = $request->{greeting}[0];
    die "The image's /bin/sh has not answered within $seconds seconds.\n"
        if $run->{made} && monotonic_nanos() - $run->{made} > $seconds * 1e9;
    vec(my $readable = '', fileno $run->{answers}, 1) = 1;
    select $readable, undef, undef, 0.2;
}

# As supervise, but returns the end. No signal says that a container's process has gone, so in the grace it looks.
sub supervise_container {
    my ($request, $run, $grace_seconds) = @_;
    my ($cause, $pause) = (undef, 0.001);
    kill 'IO', $$;
    while (1) {
        wait_for_signal();
        reap($run);
        kill 'IO', $$ if copy_output($run);
        admit_tunnels($run);
        converse($run);
        my $alarm = delete $received{ALRM};
        if ($cause) {
            my $over = defined $run->{exit} || defined $run->{code} && !job_processes($run);
            return (cause => $cause, exit => $run->{code} // 137) if $alarm || $over;
            next unless defined $run->{code};
            pause_longer(\$pause);
            kill 'IO', $$;
        } elsif (defined $run->{code}) {
            return (cause => $received{TERM} ? 'LOST' : 'EXITED', exit => $run->{code});
        } elsif ($cause = asked_end($alarm)) {
            my @processes = job_processes($run) or return (cause => $cause);
            begin_grace($grace_seconds);
            kill $_, @processes for qw(TERM CONT);
        } elsif (defined $run->{exit}) {
            return end_without_shell($request, $run);
        } elsif (!$run->{shell}) {
            $run->{said}{answers} =~ /^ready\n/m ? begin_job($request, $run) : await_greeting($request, $run);
            kill 'IO', $$;
        }
    }
}

# The engine's processes get some seconds to tidy up. Says whether the condition came true.
sub soon {
    my ($condition, $pause) = (shift, 0.001);
    for (1 .. 18) {
        return 1 if $condition->();
        pause_longer(\$pause);
    }
    return 0;
}

# Killing the first process of a container kills them all, and it is the last to go.
sub end_container {
    my ($request, $run) = @_;
    my $pause = 0.001;
    close $run->{script} if $run->{script};
    while (shell_lives($run)) {
        kill 'KILL', $run->{shell};
        # It waits even for those that have ended and are the keeper's to reap.
        reap($run);
        pause_longer(\$pause);
    }
    delete $run->{namespaces};
    if ($run->{main}) {
        # It may be pulling the image.
        kill 'TERM', -$run->{main} unless $run->{shell} || defined $run->{exit};
        soon(sub { reap($run); defined $run->{exit} }) or kill 'KILL', $run->{main};
    }
    eval { remove_container($request); 1 } or warn $@;
    soon(sub { !reap($run) });
    while (reap($run)) {
        kill 'KILL', descendants($$);
        pause_longer(\$pause);
    }
}

# Returns the end, once the container has gone.
sub keep_container {
    my ($request, $run, $grace_seconds) = @_;
    @$run{qw(main unsent said)} = (0, '', { answers => '', errors => '' });
    my $began = monotonic_nanos();
    alarm $request->{seconds}[0];
    my %end = eval { start_container($request, $run); supervise_container($request, $run, $grace_seconds) };
    %end = (cause => 'START_FAILED', message => $@ =~ s/\n\z//r) unless %end;
    %end = lost_to_shutdown() if $end{cause} eq 'LOST' && $received{TERM};
    %end = (read_counters($request), elapsed => monotonic_nanos() - $began, %end) if $run->{shell};
    close_door($run);
    end_container($request, $run);
    copy_output($run, 1) if $run->{shell};
    note_lost_log($run, \%end);
    return %end;
}

1;
