// Here each runs forty times as many cases, from a new seed.
import '../fuzz/sockets.test.ts';
import '../fuzz/streams.test.ts';
import '../fuzz/transcripts.test.ts';
