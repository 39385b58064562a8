-- Prints the transcript that engines.py describes, for each export in cases.lua.
local codes

local function input(which, at)
  local values = codes[which]
  return values and values[at * 11 % #values + 1]
end

local function draw(luck, kind, at)
  if kind == "given" then return luck:draw(input(1, at)) and 1 or 0 end
  if kind == "given_items" then return luck:draw_index(input(1, at), input(2, at), input(3, at)) - 1 end
  if kind == "featured" then return at % 2 == 0 and luck:deal() or luck:draw() and 1 or 0 end
  if kind == "bag" then return luck:draw_index() - 1 end
  if kind == "target" and at % 5 == 0 then return luck:deal() end
  local setting = kind == "rate" and (at * 7 % 24000 - 2000) / 20000 or at * 7 % 120 - 10
  if kind ~= "plain" and at % 3 == 0 then return luck:draw_at(setting) and 1 or 0 end
  return luck:draw() and 1 or 0
end

local function draws(luck, kind, count)
  for at = 0, count - 1 do io.write(draw(luck, kind, at), " ") end
  io.write(table.concat(luck:save(), " "), " \n")
end

local function allocates(luck, kind)
  if jit then return false end -- its compiler does
  collectgarbage("stop")
  for at = 0, 99 do draw(luck, kind, at) end
  local before = collectgarbage("count")
  for at = 0, 199 do draw(luck, kind, at) end
  local after = collectgarbage("count")
  collectgarbage("restart")
  return after > before
end

for _, case in ipairs(require("cases")) do
  codes = case.codes
  local Luck = require(case.name)
  if case.namespaced then Luck = Game.Math[case.name] end
  io.write(Luck.self_test() and not allocates(Luck.new(0), case.kind) and 1 or 0, "\n")
  local luck = Luck.new(-5, 76561197960287936, "cr\195\173t \240\159\142\178")
  draws(luck, case.kind, 10000)
  for _, words in ipairs(case.saves) do
    local loaded = Luck.load(words)
    luck = loaded or luck
    io.write(loaded and "1 " or "0 ")
  end
  draws(luck, case.kind, 50)
  for _ = 1, case.kind == "bag" and 40 or 0 do io.write("<", luck:draw(), ">") end
  io.write("\n")
end
