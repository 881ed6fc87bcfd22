// Here each runs forty times as many cases, from a new seed.
import '../../src/main/agents/sentinel.test.ts';
import '../../src/main/agents/transcript/json-lines.test.ts';
import '../../src/main/terminals/output-scan.test.ts';
import '../../src/main/terminals/pty/protocol.test.ts';
import '../../src/main/terminals/tmux/control-parser.test.ts';
import '../fuzz/sockets.test.ts';
import '../fuzz/streams.test.ts';
import '../fuzz/transcripts.test.ts';
