# Keeps a run's secrets out of its log, by writing *** for each before anything reaches the disk.
use strict;
use warnings;

# Undefined if the run has no secret. Space round a value is no part of what is looked for, as `echo $VALUE` drops it.
sub new_masks {
    my ($request) = @_;
    my @values = sort { length $b <=> length $a } grep { length } map { s/\A\s+|\s+\z//gar } @{ $request->{mask} // [] };
    my $any = join '|', map { quotemeta } @values;
    return @values ? { values => \@values, pattern => qr/$any/, held => '' } : undef;
}

# The first place, from this one on, after which the text is only the beginning of a value; or the text's end.
sub first_unfinished {
    my ($masks, $text, $from) = @_;
    my $first = length $text;
    for my $value (@{ $masks->{values} }) {
        my $at = length($text) - length($value);
        $at = $from - 1 if $at < $from;
        while (($at = index $text, substr($value, 0, 1), $at + 1) >= 0 && $at < $first) {
            next if rindex($value, substr($text, $at, 16), 0) < 0;
            $first = $at if rindex($value, substr($text, $at), 0) == 0;
        }
    }
    return $first;
}

# Takes the next bytes of output, and gives what may be logged. The beginning of a value is held back until more comes.
sub masked {
    my ($masks, $bytes, $last) = @_;
    my $text = $masks->{held} . $bytes;
    my ($shown, $from, $until) = ('', 0, $last ? length $text : first_unfinished($masks, $text, 0));
    while ($text =~ /$masks->{pattern}/g) {
        my ($start, $end) = ($-[0], $+[0]);
        last if $start >= $until;
        $shown .= substr($text, $from, $start - $from) . '***';
        $from = $end;
        $until = first_unfinished($masks, $text, $from) if $from > $until;
    }
    $masks->{held} = substr $text, $until;
    return $shown . substr $text, $from, $until - $from;
}

1;
