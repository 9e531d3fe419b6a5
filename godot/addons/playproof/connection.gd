extends RefCounted
## Lines of JSON over TCP. Reading blocks, which is what holds the game still between steps.

const LONGEST_LINE := 32 << 20
const NEWLINE := 10

var _peer := StreamPeerTCP.new()
var _unread := PackedByteArray()
var _escapes := RegEx.create_from_string(r"\\[^v](*SKIP)(*F)|\\v|[\x01-\x1f]")


func open(address: String) -> bool:
	var host := address.left(address.rfind(":")).trim_prefix("[").trim_suffix("]")
	if _peer.connect_to_host(host, address.substr(address.rfind(":") + 1).to_int()) != OK:
		return false
	while _peer.poll() == OK and _peer.get_status() == StreamPeerTCP.STATUS_CONNECTING:
		OS.delay_msec(1)
	if _peer.get_status() != StreamPeerTCP.STATUS_CONNECTED:
		return false
	_peer.set_no_delay(true)
	return true


## The next request, which is empty once the connection has ended.
func receive() -> Dictionary:
	var line := _receive_line()
	var request: Variant = {} if line.is_empty() else JSON.parse_string(line)
	if request is not Dictionary:
		return {"op": line}
	if "seed" in request:
		# Godot reads every JSON number as a float, which would round a large seed.
		request.seed = 0
		for digit in RegEx.create_from_string(r'"seed"\s*:\s*(\d+)').search(line).get_string(1):
			request.seed = request.seed * 10 + digit.to_int()
	return request


## Godot may take seconds to exit, and to the tester a stream that closes sooner is a fault.
func keep_until_exit() -> void:
	_peer.reference()


func _receive_line() -> String:
	var line := ""
	while line.is_empty():
		var end := _unread.find(NEWLINE)
		if end >= 0:
			line = _unread.slice(0, end).get_string_from_utf8().strip_edges()
			_unread = _unread.slice(end + 1)
			continue
		var read := _peer.get_data(1)
		if read[0] != OK or _unread.size() > LONGEST_LINE:
			break
		_unread.append_array(read[1])
		_unread.append_array(_peer.get_partial_data(maxi(_unread.size(), 512))[1])
	return line


func send(message: Dictionary) -> void:
	_send_line(JSON.stringify(message, "", false, true))


## The frame's key `spelt` may hold more of its members, as JSON.
func send_frame(id: int, frame: Dictionary) -> void:
	var spelt: String = frame.spelt + "," if "spelt" in frame else ""
	frame.erase("spelt")
	var rest := JSON.stringify(frame, "", false, true).substr(1)
	_send_line("".join(['{"id":', String.num_int64(id), ',"frame":{', spelt, rest, "}"]))


func _send_line(line: String) -> void:
	# Godot leaves most control characters raw, and writes one as \v. JSON allows neither.
	var found := _escapes.search_all(line)
	found.reverse()
	for escape in found:
		var text := escape.get_string().replace("\\v", char(11))
		var spelt := "\\u%04x" % text.unicode_at(0)
		line = line.left(escape.get_start()) + spelt + line.substr(escape.get_end())
	_peer.put_data((line + "\n").to_utf8_buffer())
