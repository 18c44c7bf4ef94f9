bundled_plugin(mlp SOURCES mlp.cpp network.cpp LIBRARIES squarc::numerics)
