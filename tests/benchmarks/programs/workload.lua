-- A little of everything that an interpreter does. The argument is the number of rounds.
local function fibonacci(n) return n < 2 and n or fibonacci(n - 1) + fibonacci(n - 2) end

local function count_primes(limit)
    local composite, primes = {}, 0
    for i = 1, limit do composite[i] = false end
    for i = 2, limit do
        if not composite[i] then
            primes = primes + 1
            for j = 2 * i, limit, i do composite[j] = true end
        end
    end
    return primes
end

local Point = {}
Point.__index = Point
local function point(x, y) return setmetatable({x = x, y = y}, Point) end
function Point:plus(other) return point(self.x + other.x, self.y * 0.5 + other.y) end

local function escapes(size)
    local total = 0
    for pixel = 0, size * size - 1 do
        local a, b, x, y, steps = pixel % size * 3 / size - 2, pixel // size * 2 / size - 1, 0.0, 0.0, 0
        while steps < 40 and x * x + y * y < 4 do x, y, steps = x * x - y * y + a, 2 * x * y + b, steps + 1 end
        total = total + steps
    end
    return total
end

local function words(count)
    local names = {}
    for i = 1, count do names[i] = string.format("item%d", i * 7919 % 3001) end
    table.sort(names, function(left, right) return left < right end)
    local digits = 0
    for number in table.concat(names, ","):upper():gmatch("ITEM(%d+)") do digits = digits + #number end
    return digits
end

for round = 1, tonumber(arg[1]) do
    local sum = point(0, 0)
    for i = 1, 10000 do sum = sum:plus(point(i & 7, i % 13)) end
    print(fibonacci(23), count_primes(60000 + round), sum.x, sum.y, escapes(70), words(2000))
end
