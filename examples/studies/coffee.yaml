# The menu and slot names are those of Picovoice's speech-to-intent benchmark (Apache-2.0).
language: en
intents:
  orderDrink:
    data:
      - sentences:
          - "<ask> (a|an) ([{size}];[{roast}];[{numberOfShots}]) {coffeeDrink} [with <extras>]"
expansion_rules:
  ask: "(brew|(can|may) I have|can I get|I want|I'd like|(get|give|make) me)"
  extras: "({milkAmount} [and {sugarAmount}]|{sugarAmount} [and {milkAmount}])"
lists:
  size: {values: [small, medium, large, eight ounce, twelve ounce, sixteen ounce, twenty ounce]}
  roast: {values: [light roast, medium roast, dark roast]}
  numberOfShots: {values: [single shot, double shot, triple shot]}
  coffeeDrink:
    values: [americano, cappuccino, espresso, latte, mocha, iced mocha, coffee, drip coffee, house coffee, iced coffee]
  milkAmount:
    values: [
      cream, some cream, a bit of cream, a little bit of cream, a lot of cream, lots of cream,
      milk, some milk, a bit of milk, a little bit of milk, a lot of milk, lots of milk,
      almond milk, some almond milk, a bit of almond milk, a little bit of almond milk, a lot of almond milk,
      lots of almond milk,
      skim milk, some skim milk, a bit of skim milk, a little bit of skim milk, a lot of skim milk, lots of skim milk,
      soy milk, some soy milk, a bit of soy milk, a little bit of soy milk, a lot of soy milk, lots of soy milk,
      whole milk, some whole milk, a bit of whole milk, a little bit of whole milk, a lot of whole milk,
      lots of whole milk,
      ]
  sugarAmount:
    values: [
      sugar, some sugar, a bit of sugar, a little bit of sugar, a lot of sugar, lots of sugar,
      brown sugar, some brown sugar, a bit of brown sugar, a little bit of brown sugar, a lot of brown sugar,
      lots of brown sugar,
      sweetener, some sweetener, a bit of sweetener, a little bit of sweetener, a lot of sweetener, lots of sweetener,
      ]
