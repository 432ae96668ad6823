# Writes a file or folder of a run to standard output as a tar archive, with the rights of the job's user alone.
use strict;
use warnings;
BEGIN { require './common.pl' }

# Known to Transfers.java.
use constant { NO_SUCH_PATH => 66, NO_FOLDER => 72, UNREADABLE => 77 };

my $request = read_request() or exit UNREADABLE;
eval { become_user($request); enter_folder($request); 1 } or exit NO_FOLDER;

my $name = $request->{name}[0];
chdir $request->{parent}[0] and lstat $name or exit($! == POSIX::EACCES ? UNREADABLE : NO_SUCH_PATH);

# In a list ended by NUL, tar takes a name as it is, even one that looks like an option.
pipe my $names, my $writer or exit UNREADABLE;
syswrite $writer, "$name\0";
close $writer;
open STDIN, '<&', $names or exit UNREADABLE;
%ENV = (PATH => '/usr/bin:/bin', LC_ALL => 'C.UTF-8', COPYFILE_DISABLE => 1);
exec 'tar', '-c', '-f', '-', '--null', '-T', '-' or exit UNREADABLE;
