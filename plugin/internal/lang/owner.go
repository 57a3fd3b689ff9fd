package lang

// Why a stranger is refused. Each is given the owner.
var (
	MayNotOpen      = text1[Text]("owner.mayNotOpen", "This train is locked: only {{.Owner}} and those they trust may open its carts.", "Owner")
	MayNotHurt      = text1[Text]("owner.mayNotHurt", "This train is locked: only {{.Owner}} and those they trust may break its carts.", "Owner")
	MayNotCouple    = text1[Text]("owner.mayNotCouple", "This train is locked: only {{.Owner}} and those they trust may couple to its carts.", "Owner")
	MayNotUncouple  = text1[Text]("owner.mayNotUncouple", "This train is locked: only {{.Owner}} and those they trust may uncouple it.", "Owner")
	MayNotBlock     = text1[Text]("owner.mayNotBlock", "This train is locked: only {{.Owner}} and those they trust may put a cart in its way.", "Owner")
	MayNotTrade     = text1[Text]("owner.mayNotTrade", "This train is locked: only {{.Owner}} and those they trust may fill or empty it with a hopper.", "Owner")
	MayNotPush      = text1[Text]("owner.mayNotPush", "This train is locked by {{.Owner}}, and cannot be pushed.", "Owner")
	MayNotUndermine = text1[Text]("owner.mayNotUndermine", "A locked train needs this track: only {{.Owner}} and those they trust may break it now.", "Owner")
	MayNotDivert    = text1[Text]("owner.mayNotDivert", "A locked train runs here: only {{.Owner}} and those they trust may send it another way.", "Owner")
	MayNotDetain    = text1[Text]("owner.mayNotDetain", "This train is locked: only the signs of {{.Owner}} and those they trust may hold or turn it.", "Owner")
	MayNotStop      = text1[Text]("owner.mayNotStop", "This train is locked: only {{.Owner}} and those they trust may stop or start it.", "Owner")
	MayNotTurn      = text1[Text]("owner.mayNotTurn", "This train is locked: only {{.Owner}} and those they trust may turn it.", "Owner")
	MayNotDrive     = text1[Text]("owner.mayNotDrive", "This train is locked: only {{.Owner}} and those they trust may drive it.", "Owner")
	MayNotRoute     = text1[Text]("owner.mayNotRoute", "This train is locked: only {{.Owner}} and those they trust may say where it goes.", "Owner")
	MayNotLoad      = text1[Text]("owner.mayNotLoad", "This station is not public: only {{.Owner}} and those they trust may load here.", "Owner")
	MayNotRewrite   = text1[Text]("owner.mayNotRewrite", "This station is protected: only {{.Owner}} and those they trust may change or break its sign.", "Owner")
	MayNotLock      = text1[Text]("owner.mayNotLock", "This train is not yours: only {{.Owner}} and those they trust may lock or unlock it.", "Owner")
	MayNotRename    = text1[Text]("owner.mayNotRename", "This train is not yours: only {{.Owner}} and those they trust may name it.", "Owner")
	MayNotCommand   = text1[Text]("owner.mayNotCommand", "That train is not yours: only {{.Owner}} and those they trust may command it from afar.", "Owner")

	NotAtHand      = text("owner.notAtHand", "You are not permitted to do that from afar, since the train is not yours.")
	LockedByServer = text("owner.lockedByServer", "This train is locked: only operators may do that.")
	UnknownPlayer  = text("owner.unknownPlayer", "its owner")
	// Refused is the reason for a refusal as the chat shows it.
	Refused = text1[Text]("owner.refused", "§c{{.Reason}}", "Reason")
)

// What a stranger is told of a cart of theirs that stood in the way of a locked train.
var (
	CartPutAside = text2[Text, Text]("owner.cartPutAside", "§eYour cart was in the way of a train locked by {{.Owner}}. It now stands beside the track at {{.Place}}.", "Owner", "Place")
	CartBrokenUp = text2[Text, Text]("owner.cartBrokenUp", "§eYour cart was in the way of a train locked by {{.Owner}}. It now lies as items at {{.Place}}.", "Owner", "Place")
)

// Locks, names and trust.
var (
	LocksOff         = text("owner.locksOff", "Trains cannot be locked on this server.")
	TrainNameTooLong = text1[int]("owner.nameTooLong", "A train's name can have {{.Limit}} characters at most.", "Limit")
	NoSuchPlayer     = text1[string]("owner.noSuchPlayer", `No player called "{{.Name}}" has been on this server.`, "Name")
	TrustSelf        = text("owner.trustSelf", "Your own trains obey you already.")
	TrustFull        = text1[int]("owner.trustFull", "You can trust {{.Limit}} players at most.", "Limit")
)
