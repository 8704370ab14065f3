-- `nvim -l scenes.lua SCENE`, in a copy of `examples/shop` that lies in a folder with an odd name.

local it = dofile(vim.fs.dirname(arg[0]) .. "/client.lua")
local scenes = {}

function scenes.rules()
  it.open("rules/mine.dl", [[
/// {c} is an item
item(c) :- Inherit(c, "Item").
odd(c) :- c != "𝒫é😀", Clas(c).
far(c) :- Inhert(c, _).
?- item(c).]])
  it.underlined({ "Clas", "Inhert" })
  it.fix("Clas")
  it.underlined({ "Inhert" })
  it.fix("Inhert")
  it.has(it.text(), '"𝒫é😀", Class(c).\nfar(c) :- Inherit(c, _).')

  it.type('/// {c} is an item\nitem(c):-Inherit( c,"Itme" ).\n?- item(c),operation_of(c, m).')
  it.underlined({ '"Itme"' })
  it.fix('"Itme"')
  it.underlined({})
  it.same(it.format(), '/// {c} is an item\nitem(c) :- Inherit(c, "Item").\n?- item(c), operation_of(c, m).')
  it.same(it.offers("Inher")[1], "Inherit")
  it.same(it.offers("Inherit(")[1], "class")
  it.same(it.offers('"Item'), { "shop.catalog.Item", "shop.catalog.ItemVisitor" })
  it.has(it.hover("Inherit"), "Inherit(class: ClassName, super: ClassName)\n```\n\n`class` extends or implements `super`")
  it.has(it.hover("item(c), "), "`c` is an item")
  it.same(it.column(it.ask("documentSymbol"), "name"), { "item" })
  it.coloured("Inherit", "function")
  local lens = it.ask("codeLens")[1].command
  it.same({ lens.title, (it.ask("workspace/executeCommand", lens)) }, { "count rows", 3 })
  it.same(it.column(it.column(it.ask("codeLens"), "command"), "title"), { "3 rows", "count rows" })

  it.rename("c) :-", "thing")
  it.rename("item(thing)", "good")
  it.same(it.text(), '/// {thing} is an item\ngood(thing) :- Inherit(thing, "Item").\n?- good(c), operation_of(c, m).')
  it.has(it.rename("Inherit", "Extends"), "not defined in a file of this project")
  it.has(it.rename("c), op", "m"), "in use already")
  it.point("operation_of")
  local uses = it.column(it.ask("references", { context = { includeDeclaration = true } }), "uri")
  it.has(table.concat(uses, " "), "rules/patterns/")
  local own = vim.api.nvim_get_current_buf()
  for text, line in pairs({ operation_of = "operation_of(", Inherit = ".decl Inherit(", ['Item"'] = "interface Item" }) do
    vim.api.nvim_set_current_buf(own)
    it.has(it.follow(text), line)
  end
end

function scenes.a_rename_reaches_other_files()
  vim.fn.writefile({ "version = 1", 'sources = ["src"]', 'rules = ["rules"]' }, "rolecall.toml")
  vim.fn.writefile({ "silent(c) :- null_object(c, _), null_object.real_object(c, _)." }, "rules/user.dl")
  it.open("rules/null-object.dl")
  it.eventually("the other file", function()
    it.point("null_object(anchor")
    return #vim.tbl_filter(function(place) return place.uri:find("user.dl") end, it.ask("references", { context = {} })) > 0
  end)
  it.rename("null_object(anchor", "idler")
  vim.cmd("wall")
  it.same(vim.fn.readfile("rules/user.dl"), { "silent(c) :- idler(c, _), idler.real_object(c, _)." })
  it.has(vim.fn.system({ vim.env.ROLECALL, "query", "silent(c)", "src", "--rules", "rules" }), "NoDiscount")
end

function scenes.chart()
  it.open("charts/mine.chart", "part,whole ∈ Class\nInhert(part,whole)\nAbstract(hole)\nwhole = Itme\n//@ whole = 1, 2")
  it.underlined({ "Inhert", "hole" })
  it.fix("Inhert")
  it.underlined({ "hole" })
  it.fix("hole)\nwhole")
  it.underlined({ "Itme" })
  it.fix("Itme")
  it.underlined({})
  it.rename("whole", "root")
  it.same(it.format(), "part, root ∈ Class\nInherit(part, root)\nAbstract(root)\nroot = shop.catalog.Item\n//@ root = 1, 2")
  it.same({ it.offers("(par")[1], it.offers("Abs")[1], it.offers("= shop.catalog.I")[1] }, { "part", "Abstract", "shop.catalog.Item" })
  it.same(it.column(it.ask("documentSymbol"), "name"), { "part", "root" })
  it.has(it.hover("Inherit"), "extends or implements")
  it.coloured("root", "variable")
  it.has(it.follow("root)"), "∈ Class")
  it.has(it.follow("shop.catalog"), "interface Item")
end

function scenes.specification()
  it.open("specs/mine.tl", [[
/// {c} sells twice
property once_only(c: shop.order.Checkot) {
event sells=c.place(..);
    never sells any* sels;
}]])
  it.underlined({ "sels" })
  it.fix("sels;")
  it.underlined({ "shop.order.Checkot" })
  it.fix("shop.order.Checkot")
  it.underlined({})
  it.rename("c: ", "till")
  it.rename("sells any", "sale")
  it.same(it.format(), [[
/// {till} sells twice
property once_only(till: shop.order.Checkout) {
    event sale = till.place(..);
    never sale any* sale;
}]])
  it.same({ it.offers("till.pl"), it.offers("never sa")[1] }, { { "place" }, "sale" })
  it.same(it.column(it.ask("documentSymbol")[1].children, "name"), { "sale" })
  it.has(it.hover("sale any"), "event sale =")
  it.coloured("sale any", "event")
  it.has(it.follow("till.place"), "property once_only")
  it.open("specs/any.tl", "\u{feff}property p { never Checkout.place(..); }")
  it.underlined({})
  it.same(it.offers("Checkout.pl"), { "place" })
end

function scenes.mapping()
  it.open("mine.step", [[
event made { id; }
rule Make {
input { innit $e; } output { made $out; }
    trigger {? contains($e/@constructor_name, "Gateway") ?}
    action {? let $out := <made id="g{$e/@instance_id}" /> ?}
}
rule Show {
    input { made $e; } output { create_component $new; }
    action {? let $new := <create_component name=$e/@id /> ?}
}
composition All { Make.$out -> Show.$e }]])
  it.underlined({ "innit" })
  it.fix("innit")
  it.underlined({})
  it.rename("e; } output { made", "call")
  it.rename("out;", "gateway")
  it.rename("Show {", "Draw")
  it.rename("made {", "built")
  it.has(it.format(), "\n    input { init $call; } output { built $gateway; }\n")
  it.has(it.text(), '<built id="g{$call/@instance_id}" />')
  it.has(it.text(), "Make.$gateway -> Draw.$e")
  it.underlined({})
  it.same({ it.offers("$call/@constructor_n")[1], it.offers("let $gat")[1] }, { "constructor_name", "gateway" })
  it.same(it.column(it.ask("documentSymbol"), "name"), { "built", "Make", "Draw", "All" })
  it.has(it.hover("built $e"), "event built")
  it.coloured("Draw.", "class")
  it.has(it.follow("gateway ->"), "output { built $gateway; }")
end

function scenes.java()
  it.open("src/shop/order/Checkout.java")
  local lens = vim.tbl_filter(function(one) return one.command.title == "Observer: subject" end, it.ask("codeLens"))[1]
  it.has(vim.fn.getline(lens.range.start.line + 1), "class Checkout")
  it.eventually("a hover", function() return it.hover("Checkout {") ~= "" end)
  for _, part in ipairs({ "**Observer: subject**", "/OrderListener.java#L3)", "orderPlaced(Order) on each" }) do
    it.has(it.hover("Checkout {"), part)
  end
  it.same(it.client:supports_method("textDocument/formatting", 0), false)
  vim.lsp.handlers["window/showMessageRequest"] = function(_, question)
    return vim.tbl_filter(function(one) return one.title == "observer: OrderListener" end, question.actions)[1]
  end
  it.client:exec_cmd(lens.command, { bufnr = 0 })
  it.eventually("the jump", function() return vim.api.nvim_get_current_line():find("interface OrderListener") end)

  it.open("src/shop/catalog/Product.java")
  local saved = it.text()
  it.type(saved .. "\nclass Only {\n  java.io.File 𝒫; // é\n  private Only() {}\n  static final Only IT = new Only();\n}")
  it.underlined({ "java.io.File 𝒫; // é" })
  it.same(vim.diagnostic.get(0)[1].code, "catalog-does-no-io")
  assert(vim.list_contains(it.column(it.column(it.ask("codeLens"), "command"), "title"), "Singleton: singleton"))
  it.type(saved)
  it.underlined({})
end

function scenes.nothing_ends_the_server()
  it.open("slow.dl", "?- a = range(0, 2000000000), b = range(0, 2000000000), a * b = 7, a + b = 1.")
  local _, id = it.client:request("workspace/executeCommand", it.ask("codeLens")[1].command, function() end, 0)
  vim.wait(500)
  it.client:cancel_request(id)
  it.has(it.hover("a * b"), "?- a = range")
  it.same(select(2, it.ask("workspace/unheardOf")).code, -32601)

  local requests = { "completion", "hover", "definition", "references", "documentSymbol", "semanticTokens/full", "codeLens", "formatting" }
  local whole = { dl = "rules/null-object.dl", chart = "charts/gateways.chart", tl = "specs/orders.tl", step = vim.env.MAPPING }
  for ending, path in pairs(whole) do
    local text = table.concat(vim.fn.readfile(path), "\n")
    it.open("broken." .. ending)
    for tenth = 0, 10 do
      local cut = vim.fn.strchars(text) * tenth / 10
      it.type(vim.fn.strcharpart(text, 0, math.floor(cut)) .. ({ '"😀', "/*", "}})", "(((", "$" })[tenth % 5 + 1] .. "é")
      vim.cmd("normal! G$")
      for _, method in ipairs(requests) do
        it.same({ ending, tenth, method, (select(2, it.ask(method, { context = {} }))) }, { ending, tenth, method })
      end
    end
  end
  it.open("src/shop/Main.java", "class { ((( 😀")
  it.same(select(2, it.ask("codeLens")), nil)
end

scenes[arg[1]]()
vim.cmd("qall!")
