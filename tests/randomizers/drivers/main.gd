# Writes the transcript that engines.py describes, for each export in cases.json.
extends SceneTree

var said = File.new()
var codes

func draws(luck, kind, count):
	for at in range(count):
		var inputs = []
		for values in codes:
			inputs.append(int(values[at * 11 % values.size()]))
		if kind == "bag" or kind == "given_items":
			said.store_string("%d " % luck.callv("draw_index", inputs))
		elif kind == "given":
			said.store_string("%d " % int(luck.callv("draw", inputs)))
		elif kind == "featured" and at % 2 == 0:
			said.store_string("%d " % luck.deal())
		elif kind == "target" and at % 5 == 0:
			said.store_string("%d " % luck.deal())
		elif kind == "rate" and at % 3 == 0:
			said.store_string("%d " % int(luck.draw_at((at * 7 % 24000 - 2000) / 20000.0)))
		elif kind == "target" and at % 3 == 0:
			said.store_string("%d " % int(luck.draw_at(at * 7 % 120 - 10)))
		else:
			said.store_string("%d " % int(luck.draw()))
	for word in luck.save():
		said.store_string("%d " % word)
	said.store_string("\n")

func _init():
	var cases = File.new()
	cases.open("res://cases.json", File.READ)
	said.open("res://transcript.txt", File.WRITE)
	for case in parse_json(cases.get_as_text()):
		codes = case.codes
		var luck = load("res://%s.gd" % case.name).new(-5, 76561197960287936, "crít 🎲")
		said.store_string("%d\n" % int(luck.self_test()))
		draws(luck, case.kind, 10000)
		for words in case.saves:
			said.store_string("%d " % int(luck.restore(words)))
		if not luck.restore(PoolIntArray(luck.save())):
			said.store_string("a packed array was refused")
		draws(luck, case.kind, 50)
		for _at in range(40 if case.kind == "bag" else 0):
			said.store_string("<" + str(luck.draw()) + ">")
		said.store_string("\n")
	said.close()
	quit()
